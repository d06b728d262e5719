package baseline

import "github.com/morphsim/morphsim/kernel"

// A throttle holds a controller's next request to an owner back for as long as any owner has asked.
type throttle struct{ until kernel.Time }

func (t *throttle) hear(in kernel.Input, trust *kernel.Trust) {
	if in.Kind == kernel.Replied && in.Reply.Outcome == kernel.Throttled {
		t.until = max(t.until, in.Now+in.Reply.RetryAfter+2*trust.SkewBound)
	}
}

// holds reports whether a request must wait, and then sets the timer for when it need not.
func (t *throttle) holds(request *kernel.Request, now kernel.Time, out *kernel.Commands) bool {
	held := t.until > 0 && now < t.until && request.To != kernel.Store
	if held {
		out.SetTimer(timer, t.until-now)
	}
	return held
}
