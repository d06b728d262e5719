package paced

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
)

// routes are the calls of one world, under a saga's own URL.
type routes struct {
	world    *saga.World
	mux      *http.ServeMux
	patterns []string
	// literal holds the routes with no wildcard and no escape, which most calls ask for.
	literal map[string]*route
}

// A route is what one method and path asks for. With no Ask it is the journal's, or the ending.
type route struct {
	http.Handler // never called: the mux serves only to find a route
	pattern      string
	ask          event.Ask
	step         saga.Step
}

const (
	readJournal  = "GET /journal/{name...}"
	writeJournal = "PUT /journal/{name...}"
	postEnding   = "POST /ending"
)

// lastRoutes spares each run of a search the making of the same ones.
var lastRoutes atomic.Pointer[routes]

func routesOf(w *saga.World) (r *routes, err error) {
	if r = lastRoutes.Load(); r != nil && r.world == w {
		return r, nil
	}
	defer func() {
		if conflict := recover(); conflict != nil { // which is how a mux refuses a pattern
			r, err = nil, fmt.Errorf("a route of the world %s cannot be served: %v", w.Name, conflict)
		}
	}()
	r = &routes{world: w, mux: http.NewServeMux(), literal: map[string]*route{}}
	for i, owner := range w.Owners {
		for j, effect := range owner.Effects {
			step := saga.Step{Owner: i, Effect: j}
			made := patternOf(&owner, effect.Endpoint)
			r.add(made, event.Make, step)
			if method, path, _ := strings.Cut(made, " "); method != http.MethodGet && !slices.Contains(r.patterns, "GET "+path) {
				r.add("GET "+path, event.Lookup, step)
			}
			shared := slices.ContainsFunc(owner.Effects[:j], func(earlier saga.Effect) bool { return earlier.Undo == effect.Undo })
			if effect.Undo.Name != "" && !shared {
				r.add(patternOf(&owner, effect.Undo), event.Undo, step)
			}
		}
	}
	for _, pattern := range []string{readJournal, writeJournal, postEnding} {
		r.add(pattern, "", saga.Step{})
	}
	lastRoutes.Store(r)
	return r, nil
}

func patternOf(owner *saga.Owner, e saga.Endpoint) string {
	return cmp.Or(e.Method, http.MethodPost) + " " + cmp.Or(e.Path, "/"+url.PathEscape(owner.Name)+"/"+url.PathEscape(e.Name))
}

func (r *routes) add(pattern string, ask event.Ask, step saga.Step) {
	exact := pattern
	if strings.HasSuffix(pattern, "/") {
		exact += "{$}"
	}
	added := &route{pattern: pattern, ask: ask, step: step}
	if r.mux.Handle(exact, added); !strings.ContainsAny(pattern, "{%") {
		r.literal[pattern] = added
	}
	r.patterns = append(r.patterns, pattern)
}

// find takes a path from after the saga's URL. One that the world lacks is a mistake
// in the code or the file, and a 404 would pass it off as an owner's answer.
func (r *routes) find(method, path string) (*route, error) {
	if found := r.literal[method+" "+path]; found != nil {
		return found, nil
	}
	handler, _ := r.mux.Handler(&http.Request{Method: method, URL: &url.URL{Path: path}})
	if found, known := handler.(*route); known {
		return found, nil
	}
	const shown = 30
	return nil, fmt.Errorf("it called %s %.200q, which is no call of the world %s; valid calls: %s",
		method, path, r.world.Name, strings.Join(r.patterns[:min(len(r.patterns), shown)], ", "))
}
