package paced

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim/trace"
)

// The limits of a request.
const (
	maxBodyBytes = 1 << 20
	maxKeyBytes  = 1 << 10
)

// errClosed is a connection that closes with no reply.
var errClosed = fmt.Errorf("the connection was closed: %w", io.ErrUnexpectedEOF)

// A response is a reply before it is given to a client.
type response struct {
	status int
	header http.Header
	body   []byte
}

// serve is the owners' one handler. It takes a path from after the saga's URL, and waits for the
// reply. An error is a closed connection, the end of the request's context, or of cut.
// ended is told of an ending once it is recorded, whether or not its caller still waits.
func (d *driver) serve(by *saga.Attempt, path string, request *http.Request, cut <-chan struct{}, ended func(event.Ending)) (response, error) {
	found, exchange, err := d.read(path, request)
	if errors.Is(err, errClosed) {
		return response{}, err
	} else if err != nil {
		d.post(by, callOrder, saga.Failed{By: by, Err: fmt.Errorf("saga %d: %w", by.Saga, err)})
		return reply(http.StatusBadRequest, object("error", err.Error())), nil
	}
	replied := make(chan saga.Outcome, 1)
	exchange.By, exchange.Reply = by, func(outcome saga.Outcome) {
		if exchange.Ending != "" {
			ended(exchange.Ending)
		}
		replied <- outcome
		d.settle()
	}
	if exchange.Ending != "" {
		d.post(by, endOrder, exchange)
	} else {
		d.post(by, callOrder+found.pattern+" "+exchange.Journal, exchange)
	}
	select {
	case outcome := <-replied:
		if outcome.Closed {
			return response{}, errClosed
		}
		return d.respond(found, outcome), nil
	case <-request.Context().Done():
		d.post(by, hangUpOrder+found.pattern, saga.HungUp{Exchange: exchange})
		return response{}, request.Context().Err()
	case <-cut:
		return response{}, errClosed
	}
}

func (d *driver) read(path string, request *http.Request) (*route, *saga.Exchange, error) {
	found, err := d.routes.find(request.Method, path)
	if err != nil {
		return nil, nil, err
	}
	var body []byte
	if request.Body != nil && request.Body != http.NoBody {
		if body, err = io.ReadAll(io.LimitReader(request.Body, maxBodyBytes+1)); err != nil {
			return nil, nil, errClosed // its sender broke off, so it never arrives
		} else if len(body) > maxBodyBytes {
			return nil, nil, fmt.Errorf("the body of %s is larger than the limit of %d MiB", found.pattern, maxBodyBytes>>20)
		}
	}
	e := &saga.Exchange{Ask: found.ask, Step: found.step}
	switch {
	case found.ask == event.Make:
		e.Key = event.Key(request.Header.Get("Idempotency-Key"))
	case found.ask == event.Lookup:
		if e.Key = event.Key(request.URL.Query().Get("key")); e.Key == "" {
			err = fmt.Errorf("%s needs ?key=KEY", found.pattern)
		}
	case found.ask == event.Undo:
		err = d.readUndo(e, found, path, request.URL.Query(), body)
	case found.pattern == postEnding:
		err = readEnding(e, body)
	default:
		if e.Journal, e.Writes, e.Value = strings.TrimPrefix(path, "/journal/"), found.pattern == writeJournal, body; e.Journal == "" {
			err = errors.New("a value in the journal needs a name, as in /journal/NAME")
		}
	}
	if len(e.Key)+len(e.Journal) > maxKeyBytes {
		err = fmt.Errorf("a key or a name in %s is longer than the limit of %d bytes", found.pattern, maxKeyBytes)
	}
	e.Key = event.Key(strings.ToValidUTF8(string(e.Key), "\uFFFD")) // a trace holds text
	return found, e, err
}

// An effect's id is its name and its number, as in charge_7.
var idPattern = regexp.MustCompile(`^(.+)_([1-9]\d{0,8})$`)

// readUndo finds the key, or the id under any name, since each real service has its own: in JSON, a form, the query or the path.
func (d *driver) readUndo(e *saga.Exchange, found *route, path string, fields url.Values, body []byte) error {
	var object map[string]json.RawMessage
	if json.Unmarshal(body, &object) == nil {
		for name, value := range object {
			var text string
			if json.Unmarshal(value, &text) == nil {
				fields.Add(name, text)
			}
		}
	} else if form, err := url.ParseQuery(string(body)); err == nil {
		for name, values := range form {
			fields[name] = append(fields[name], values...)
		}
	}
	e.Key = event.Key(fields.Get("key"))
	delete(fields, "key")
	candidates := slices.Concat(fields["id"], strings.Split(path, "/"))
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		candidates = append(candidates, fields[name]...)
	}
	effects := d.routes.world.Owners[found.step.Owner].Effects
	for _, candidate := range candidates {
		if !strings.Contains(candidate, "_") {
			continue
		}
		parts := idPattern.FindStringSubmatch(candidate)
		named := func(effect saga.Effect) bool {
			return parts != nil && effect.Name == parts[1] && effect.Undo == effects[found.step.Effect].Undo
		}
		if at := slices.IndexFunc(effects, named); at >= 0 {
			number, _ := strconv.Atoi(parts[2]) // the pattern keeps it small
			e.Step.Effect, e.Target = at, event.EffectID(number)
			return nil
		}
	}
	if e.Key == "" {
		e.Target = unknownEffect
	}
	return nil
}

// unknownEffect is the target of an undo that names none that its owner could have made.
const unknownEffect event.EffectID = -1

func readEnding(e *saga.Exchange, body []byte) error {
	var said struct {
		Ending event.Ending `json:"ending"`
		Keys   []event.Key  `json:"keys"`
	}
	if json.Unmarshal(body, &said) != nil || !slices.Contains([]event.Ending{event.Done, event.Undone, event.InDoubt}, said.Ending) {
		return fmt.Errorf(`%s takes {"ending": "done"}, "undone", or "in_doubt" with "keys", and was given %.200q`, postEnding, body)
	}
	e.Ending, e.Keys = said.Ending, said.Keys
	return nil
}

var statuses = map[event.Status]int{
	event.OK: http.StatusOK, event.Refused: http.StatusForbidden, event.NotFound: http.StatusNotFound,
	event.Unsupported: http.StatusNotImplemented, event.Busy: http.StatusConflict, event.Failed: http.StatusInternalServerError,
	event.Unavailable: http.StatusServiceUnavailable, event.Throttled: http.StatusTooManyRequests,
}

func (d *driver) respond(found *route, outcome saga.Outcome) response {
	status := statuses[outcome.Status]
	switch {
	case outcome.Status != event.OK:
		// Client libraries look for a message under "error".
		why := string(cmp.Or(outcome.Reason, event.Reason(outcome.Status)))
		r := reply(status, merged(object("reason", why), `{"error":`+string(object("message", why))+`}`))
		if outcome.Status == event.Throttled {
			r.header.Set("Retry-After", strconv.FormatInt(int64((outcome.RetryAfter+trace.Second-1)/trace.Second), 10))
		}
		return r
	case found.pattern == readJournal:
		return response{status: status, header: http.Header{"Content-Type": {"application/octet-stream"}}, body: bytes.Clone(outcome.Value)}
	case found.ask == "":
		return reply(status, []byte("{}"))
	}
	effect := &d.routes.world.Owners[found.step.Owner].Effects[found.step.Effect]
	if found.ask == event.Undo {
		return reply(status, []byte(cmp.Or(effect.Undo.Reply, "{}")))
	}
	return reply(status, merged([]byte(cmp.Or(effect.Reply, "{}")), string(object("id", effect.Name+"_"+strconv.Itoa(int(outcome.Effect))))))
}

func reply(status int, body []byte) response {
	return response{status: status, header: http.Header{"Content-Type": {"application/json"}}, body: body}
}

func object(key, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always has a JSON form
	return []byte(`{"` + key + `":` + string(quoted) + "}")
}

// merged joins two JSON objects, of which the second has a field.
func merged(first []byte, second string) []byte {
	if string(first) == "{}" {
		return []byte(second)
	}
	return []byte(string(first[:len(first)-1]) + "," + second[1:])
}
