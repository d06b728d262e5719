package paced

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
)

const (
	maxConnections = 4096
	maxHeaderBytes = 64 << 10
	// maxBatchBytes bounds the bodies of a batch's calls in all, which the journal may keep.
	maxBatchBytes = 256 << 20
	// maxCalls bounds the calls of one saga.
	maxCalls = 20_000
	// longPoll is how long /next waits for a saga, and drainLimit how long a dead program's connections get to end.
	longPoll   = time.Second
	drainLimit = 2 * time.Second
)

// A server is what a live program calls, on loopback only.
type server struct {
	live *Live
	url  string
	// sagas starts each saga's path. It is new for each server, so that a saga's URL can name it in a store that lasts.
	sagas string
	http  *http.Server

	mutex sync.Mutex
	// open holds the remote address of each connection.
	open map[string]bool
}

func listen(l *Live) (*server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{live: l, url: "http://" + listener.Addr().String(), sagas: "/" + strings.ToLower(rand.Text()[:8]) + "/sagas/", open: map[string]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /next", s.next)
	mux.HandleFunc(s.sagas+"{saga}/{path...}", s.call)
	s.http = &http.Server{
		Handler: mux, MaxHeaderBytes: maxHeaderBytes, ReadHeaderTimeout: time.Minute,
		ConnState: s.track, ErrorLog: log.New(io.Discard, "", 0),
	}
	go s.http.Serve(listener) //nolint:errcheck // it ends when the server is closed
	return s, nil
}

func (s *server) close() { _ = s.http.Close() } // a listener that fails to close is no finding

func (s *server) track(connection net.Conn, state http.ConnState) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch address := connection.RemoteAddr().String(); {
	case state == http.StateNew && len(s.open) >= maxConnections:
		_ = connection.Close() // which is the refusal
		s.live.refuse("held more than the limit of %d connections", maxConnections)
	case state == http.StateNew:
		s.open[address] = true
	case state == http.StateClosed:
		delete(s.open, address)
	}
}

// drain returns once each connection of a program that is dead has been read to its end.
// Connections are accepted in order, so one of its own shows that none is still waiting.
func (s *server) drain() {
	last, err := net.Dial("tcp", s.url[len("http://"):])
	if err != nil {
		return
	}
	defer last.Close() //nolint:errcheck // nothing was written to it
	for began := time.Now(); time.Since(began) < drainLimit; time.Sleep(time.Millisecond) {
		s.mutex.Lock()
		alone := len(s.open) == 1 && s.open[last.LocalAddr().String()]
		s.mutex.Unlock()
		if alone {
			return
		}
	}
}

// An offer is the answer to /next.
type offer struct {
	Saga   string `json:"saga"`
	URL    string `json:"url"`
	Plan   string `json:"plan"`
	Cancel bool   `json:"cancel"`
}

func (s *server) next(w http.ResponseWriter, request *http.Request) {
	giveUp := time.NewTimer(longPoll)
	defer giveUp.Stop()
	var askedOf *batch
	for request.Context().Err() == nil {
		l := s.live
		l.mutex.Lock()
		l.asked = true
		taken, over, changed := s.take(), l.over, l.changed
		if b := l.batch; taken == nil && b != nil && b != askedOf && len(b.pending) == 0 {
			askedOf = b
			b.want()
		}
		l.mutex.Unlock()
		switch {
		case over:
			w.WriteHeader(http.StatusGone)
			return
		case taken != nil:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(taken) // it fails only if the program is gone, and the saga is then offered again
			return
		}
		select {
		case <-changed:
		case <-request.Context().Done():
		case <-giveUp.C:
			w.WriteHeader(http.StatusNoContent)
			return
		}
	}
}

// take is called with the mutex of the Live held.
func (s *server) take() *offer {
	b := s.live.batch
	if b == nil {
		return nil
	}
	if b.offers = slices.DeleteFunc(b.offers, func(a *assignment) bool { return a.ended }); len(b.offers) == 0 {
		return nil
	}
	a := b.offers[0]
	b.offers = b.offers[1:]
	number := strconv.Itoa(b.before + int(a.Saga))
	return &offer{Saga: number, URL: s.url + s.sagas + number, Plan: a.Plan, Cancel: a.Cancelled}
}

func (s *server) call(w http.ResponseWriter, request *http.Request) {
	path := "/" + request.PathValue("path")
	number, _ := strconv.Atoi(request.PathValue("saga")) // any other is that of no saga
	var r response
	if b, a := s.enter(number); a == nil {
		r = s.late(number, path, request)
	} else {
		defer s.leave(b)
		request.Body = countedBody{request.Body, b}
		var err error
		if r, err = b.serve(&a.Attempt, path, request, b.over, func(ending event.Ending) { b.end(a, ending) }); err != nil {
			panic(http.ErrAbortHandler) // which closes the connection
		}
	}
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // a caller that has gone has hung up
}

// enter returns a saga of the open batch, which then stays open until leave.
func (s *server) enter(number int) (*batch, *assignment) {
	s.live.mutex.Lock()
	defer s.live.mutex.Unlock()
	b := s.live.batch
	if b == nil || number <= b.before || number > b.before+len(b.sagas) {
		return nil, nil
	}
	a := b.sagas[number-b.before-1]
	if b.calls, a.calls = b.calls+1, a.calls+1; a.calls > maxCalls && s.live.unjudged == nil {
		s.live.unjudged = s.live.Failed("made more than the limit of %d calls for saga %d", maxCalls, number)
	}
	return b, a
}

func (s *server) leave(b *batch) {
	s.live.mutex.Lock()
	defer s.live.mutex.Unlock()
	b.calls, b.active = b.calls-1, time.Now()
}

// late answers a call for a saga that has been judged. One that could have changed its verdict leaves none.
func (s *server) late(number int, path string, request *http.Request) response {
	l, gone := s.live, reply(http.StatusGone, object("error", "this saga is over, or was never offered"))
	var ending event.Ending
	l.mutex.Lock()
	if number >= 1 && number <= len(l.endings) {
		ending = l.endings[number-1]
	}
	judged := l.judged
	l.mutex.Unlock()
	if ending == "" { // it was never offered, or has been found never to end
		return gone
	}
	found, call, err := judged.read(path, request)
	switch {
	case err != nil:
	case call.Ending == ending:
		return reply(http.StatusOK, []byte("{}"))
	case call.Ending != "", call.Ask == event.Make, call.Ask == event.Undo && ending == event.Done:
		l.refuse("called %s for saga %d after its batch was judged, more than %s after the last call of any; raise --linger to have such calls judged",
			found.pattern, number, l.config.Linger)
	}
	return gone
}

// A countedBody holds a call to what is left of maxBatchBytes.
type countedBody struct {
	io.ReadCloser
	batch *batch
}

func (c countedBody) Read(into []byte) (int, error) {
	n, err := c.ReadCloser.Read(into)
	if c.batch.bodyBytes.Add(int64(n)) > maxBatchBytes {
		c.batch.live.refuse("sent more than the limit of %d MiB in one batch; lower --at-once", maxBatchBytes>>20)
		return 0, errClosed
	}
	return n, err
}
