package cli

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A worker is the program "worker TRAIT...", which plays the sagas of a hold and a charge live.
// With no trait it is correct.
type worker struct {
	traits []string
	offers sync.Map // by saga, the last offer
}

type offer struct {
	Saga, URL, Plan string
	Cancel          bool
}

var workerSteps = []struct{ effect, undo string }{{"/stock/hold", "/stock/release"}, {"/payments/charge", "/payments/refund"}}

func workerMain() {
	w := &worker{traits: os.Args[1:]}
	fmt.Println("worker starts")
	note("pids", strconv.Itoa(os.Getpid()))
	switch {
	case w.is("never-connects"):
		time.Sleep(time.Hour)
	case w.is("forks"):
		child := exec.Command("worker", "never-connects")
		must(child.Start())
		note("pids", strconv.Itoa(child.Process.Pid))
	case w.is("hoards-connections"):
		hoard()
	case w.is("many-loops"):
		for range 20 {
			go w.poll()
		}
	}
	w.poll()
	if w.is("ignores-410") || w.is("asks-once") {
		time.Sleep(time.Hour)
	}
}

func (w *worker) is(trait string) bool { return slices.Contains(w.traits, trait) }

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// note appends a line to a file, for the test to read.
func note(name, line string) {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(err)
	_, err = fmt.Fprintln(file, line)
	must(err)
	must(file.Close())
}

func hoard() {
	server, err := url.Parse(os.Getenv("MORPHSIM_URL"))
	must(err)
	for range 4200 {
		if conn, err := net.Dial("tcp", server.Host); err == nil {
			held = append(held, conn)
		}
	}
}

func (w *worker) poll() {
	for {
		status, body := send(time.Minute, "GET", os.Getenv("MORPHSIM_URL")+"/next", "", "")
		if status != http.StatusOK {
			note("polls", strconv.Itoa(status))
		}
		if status == http.StatusGone {
			return
		}
		var saga offer
		if status != http.StatusOK || json.Unmarshal(body, &saga) != nil {
			continue
		}
		note("offers", string(bytes.TrimSpace(body)))
		_, known := w.offers.Swap(saga.Saga, saga)
		switch {
		case known:
		case w.is("asks-once"):
			w.play(saga)
			return
		case w.is("sequential"):
			w.play(saga)
		default:
			go w.play(saga)
		}
	}
}

func (w *worker) cancelled(saga offer) bool {
	last, _ := w.offers.Load(saga.Saga)
	return last.(offer).Cancel
}

func (w *worker) play(saga offer) {
	number, _ := strconv.Atoi(saga.Saga)
	if first, known := w.offers.Load("1"); known && number == 2 {
		w.lookBack(first.(offer))
	}
	switch {
	case w.is("exits-later") && number > 3:
		os.Exit(0)
	case w.is("ends-nothing"), w.is("drops-some") && number%3 == 0:
		return
	case w.is("done-at-once"):
		w.end(saga, "done")
		return
	case w.is("always-undone"), w.is("undone-but-once") && number > 1, w.is("undone-once") && number == 1,
		w.is("undoes-one-plan") && saga.Plan == "second":
		w.end(saga, "undone")
		return
	case w.is("hangs-up"):
		for {
			send(time.Microsecond, "POST", saga.URL+workerSteps[0].effect, "key", "")
			time.Sleep(10 * time.Millisecond)
		}
	case w.is("times-out-once") && number == 1:
		must(write("POST", saga.URL+workerSteps[0].effect).Close())
		w.undo(saga, "ahead")
		w.end(saga, "undone")
		return
	case w.is("sends-ahead"):
		sendAhead(saga)
	case w.is("floods"), w.is("fills-journal"):
		for range 64 {
			go w.flood(saga)
		}
		return
	case w.is("huge-body"):
		w.call("PUT", saga.URL+"/journal/x", "", strings.Repeat("x", 8<<20))
	case w.is("unknown-call"):
		w.call("POST", saga.URL+"/stock/sell", "", "")
	}
	ending := w.steps(saga)
	w.end(saga, ending)
	switch {
	case w.is("repeats-ending"):
		for range 3 {
			time.Sleep(100 * time.Millisecond)
			w.end(saga, ending)
		}
	case w.is("changes-ending"):
		w.end(saga, "undone")
	case w.is("acts-after-ending"):
		w.call("POST", saga.URL+workerSteps[0].effect, "another", "")
	}
}

// lookBack makes a call for a saga of an earlier batch.
func (w *worker) lookBack(saga offer) {
	switch {
	case w.is("late-effect"):
		w.call("POST", saga.URL+workerSteps[0].effect, "another", "")
	case w.is("late-undo"):
		w.undo(saga, "order-1")
	case w.is("late-ending"):
		w.end(saga, "undone")
	case w.is("repeats-ending"):
		w.end(saga, "done")
	}
}

func (w *worker) flood(saga offer) {
	body := ""
	if w.is("fills-journal") {
		body = strings.Repeat("x", 1<<20)
	}
	for {
		send(time.Minute, "PUT", saga.URL+"/journal/"+rand.Text(), "", body)
	}
}

// sendAhead writes to the journal without waiting for the replies. In its next life, it notes how many values are there.
func sendAhead(saga offer) {
	const values = 30
	_, err := os.Stat("sent")
	found := 0
	for i := range values {
		if name := fmt.Sprint(saga.URL, "/journal/", i); err != nil {
			held = append(held, write("PUT", name))
		} else if status, _ := send(time.Minute, "GET", name, "", ""); status == http.StatusOK {
			found++
		}
	}
	note("sent", strconv.Itoa(found))
}

// held keeps connections from the collector, which would close them.
var held []net.Conn

// write sends a request on a connection of its own, and does not wait for the reply.
func write(method, address string) net.Conn {
	request, err := http.NewRequest(method, address, nil)
	must(err)
	request.Header.Set("Idempotency-Key", "ahead")
	conn, err := net.Dial("tcp", request.URL.Host)
	must(err)
	must(request.Write(conn))
	return conn
}

func (w *worker) steps(saga offer) (ending string) {
	key := "order-" + saga.Saga
	if w.is("fresh-keys") {
		key = rand.Text()
	}
	undoing := w.call("GET", saga.URL+"/journal/undoing", "", "") == http.StatusOK
	for _, step := range workerSteps {
		undoing = undoing || w.cancelled(saga) || w.call("POST", saga.URL+step.effect, key, "") != http.StatusOK
	}
	if !undoing {
		return "done"
	}
	w.call("PUT", saga.URL+"/journal/undoing", "", "")
	w.undo(saga, key)
	return "undone"
}

func (w *worker) undo(saga offer, key string) {
	for _, step := range slices.Backward(workerSteps) {
		w.call("POST", saga.URL+step.undo, "", `{"key": "`+key+`"}`)
	}
}

func (w *worker) end(saga offer, ending string) {
	w.call("POST", saga.URL+"/ending", "", `{"ending": "`+ending+`"}`)
}

// call asks until it has a final answer, and returns its status.
func (w *worker) call(method, url, key, body string) int {
	for {
		if w.is("slow") {
			time.Sleep(100 * time.Millisecond)
		}
		status, _ := send(time.Minute, method, url, key, body)
		if status != 0 && status < 500 && status != http.StatusConflict && status != http.StatusTooManyRequests {
			return status
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// send makes one request, and waits out any Retry-After. The status is 0 if no reply came.
func send(timeout time.Duration, method, url, key, body string) (status int, reply []byte) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewBufferString(body))
	must(err)
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	reply, _ = io.ReadAll(response.Body)
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	time.Sleep(time.Duration(seconds) * time.Second)
	return response.StatusCode, reply
}
