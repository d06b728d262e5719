package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
)

func TestOfAllPairsOfDecisionsOnlyTwoApprovalsPromote(t *testing.T) {
	var promoted []string
	pairs := 0
	for _, candidate := range plan.Choices() {
		for _, lessons := range plan.Choices() {
			pairs++
			for first := range 2 {
				r := newRig(t, "gate", "after")
				r.decide = func(offer plan.Offer) []plan.Ruling {
					both := deciding(candidate, lessons)(offer)
					return []plan.Ruling{both[first], both[1-first]}
				}
				if result := r.finish(); result.Promotions > 0 {
					promoted = append(promoted, fmt.Sprint(candidate, " ", lessons))
				} else {
					assert.Equal(t, plan.Withheld, result.Halted.Outcome)
					assert.Equal(t, 1, result.Rows)
					assert.Empty(t, r.lineage())
					assert.Empty(t, made[plan.Version](r, plan.Deposit))
				}
			}
		}
	}
	assert.Equal(t, 36, pairs)
	assert.Equal(t, []string{"approve approve", "approve approve"}, promoted, "once in each order")
}

func TestNothingElseCountsAsTheSecondApproval(t *testing.T) {
	onLessons := func(by person, change func(*plan.Offer)) func(plan.Offer) plan.Ruling {
		return func(offer plan.Offer) plan.Ruling {
			change(&offer)
			return by.rules(offer, plan.OnLessons, plan.Approve)
		}
	}
	same := func(*plan.Offer) {}
	for name, second := range map[string]func(plan.Offer) plan.Ruling{
		"another candidate":       onLessons(curator, func(o *plan.Offer) { o.Candidate = sum("other") }),
		"another bundle":          onLessons(curator, func(o *plan.Offer) { o.Bundle = sum("other") }),
		"the same person":         onLessons(reviewer, same),
		"the issuer of grants":    onLessons(board, same),
		"the first one's subject": func(o plan.Offer) plan.Ruling { return curator.rules(o, plan.OnCandidate, plan.Approve) },
		"an unknown subject":      func(o plan.Offer) plan.Ruling { return curator.rules(o, "tests", plan.Approve) },
		"a rejection, reworded": func(o plan.Offer) plan.Ruling {
			ruling := curator.rules(o, plan.OnLessons, plan.Reject)
			ruling.Choice = plan.Approve
			return ruling
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "gate")
			r.decide = func(offer plan.Offer) []plan.Ruling {
				return []plan.Ruling{reviewer.rules(offer, plan.OnCandidate, plan.Approve), second(offer)}
			}
			assert.Equal(t, kernel.Holding, r.run().Stage)
			assert.Empty(t, r.lineage())

			r.decide = deciding(plan.Approve, plan.Approve)
			assert.Equal(t, 1, r.finish().Promotions)
		})
	}
}

func TestAnApprovalOfOneCandidateDoesNothingForAnother(t *testing.T) {
	approved := newRig(t, "gate")
	require.Equal(t, 1, approved.finish().Promotions)

	for name, vary := range map[string]func(*rig){
		"other content": func(r *rig) { r.submit = func(_ plan.Brief, s *plan.Submission) { s.Content = content("other") } },
		"other lessons": func(r *rig) { r.submit = func(_ plan.Brief, s *plan.Submission) { s.Lesson = sum("other") } },
		"another plan":  func(r *rig) { r.plan.Name = "other" },
		"another base":  func(r *rig) { r.overtake() },
		"":              func(*rig) {},
	} {
		r := newRig(t, "gate")
		r.signals, r.decide = approved.signals, func(plan.Offer) []plan.Ruling { return nil }
		vary(r)
		assert.Equal(t, name == "", r.run().Stage == kernel.Ended, name)
	}
}

func TestTheFirstRulingOnASubjectStands(t *testing.T) {
	r := newRig(t, "gate")
	r.decide = func(offer plan.Offer) []plan.Ruling {
		return append([]plan.Ruling{reviewer.rules(offer, plan.OnCandidate, plan.Reject)}, deciding(plan.Approve, plan.Approve)(offer)...)
	}
	assert.Equal(t, plan.Withheld, r.finish().Halted.Outcome)
}

// overtake has someone else move the accepted pointer from its genesis.
func (r *rig) overtake() {
	genesis := kernel.Genesis(r.plan.Scope)
	r.serve(&kernel.Request{To: kernel.Store, Op: kernel.Swap, Head: &kernel.Head{Scope: r.plan.Scope, Epoch: 1, Parent: genesis.Digest()}})
}

func TestAGateNeverRebasesItsApprovals(t *testing.T) {
	r := newRig(t, "gate")
	r.decide = func(offer plan.Offer) []plan.Ruling {
		r.overtake()
		return deciding(plan.Approve, plan.Approve)(offer)
	}
	assert.Equal(t, plan.Overtaken, r.finish().Halted.Outcome)
	assert.Len(t, r.lineage(), 1)
	assert.Empty(t, made[plan.Version](r, plan.Deposit))
}

func TestThePointerTheStampTheArchiveAndTheSummaryAgree(t *testing.T) {
	r := newRig(t, "a", "gate-1", "gate-2")
	require.Equal(t, plan.Result{Rows: 3, Promotions: 2}, r.finish())
	stamps, before := records[plan.Stamp](r, "plan_stamp"), "base"
	for i, head := range r.lineage() {
		offer := stamps[i].Offer
		assert.Equal(t, plan.Stamp{Offer: offer, Outcome: plan.Promoted, Head: head.Ref()}, stamps[i])
		assert.Equal(t, plan.Version{Head: head.Ref(), Candidate: offer.Candidate, Bundle: offer.Bundle, Content: content(offer.Row)},
			made[plan.Version](r, plan.Deposit)[i])
		assert.Equal(t, plan.Summary{Head: head.Ref(), Changes: []plan.Change{{Store: "source", Add: sum(offer.Row), Remove: sum(before)}}},
			made[plan.Summary](r, plan.Summarise)[i])
		before = string(offer.Row)
	}
}

// Each crash comes just after a request has been served, and so just before the next.
func TestACrashBetweenAnyTwoWritesLosesAndDoublesNothing(t *testing.T) {
	play := func(crashes func(n int) bool) (r *rig, requests int) {
		r = newRig(t, "a", "gate-1", "gate-2")
		r.signals = []kernel.Signal{plan.Steer{Note: sum("note"), Row: "gate-1", ChangesScope: true}.Signal()}
		r.finds = func(source kernel.Address, query plan.Query) bool { return query.Row != "a" && source == plan.Canon }
		r.grade = func(order plan.CheckOrder, result *plan.CheckResult) {
			if order.Row == "a" && order.Attempt == 1 {
				result.Grade = plan.Skipped
			}
		}
		r.served = func(*kernel.Request) bool { requests++; return crashes(requests) }
		require.Equal(t, plan.Result{Rows: 3, Promotions: 2}, r.finish())
		return r, requests
	}
	unbroken, requests := play(func(int) bool { return false })
	require.Greater(t, requests, 100)
	same := func(r *rig, when string) {
		require.True(t, kernel.Encode(unbroken.journal()) == kernel.Encode(r.journal()), "the journal differs after a crash %s", when)
		require.True(t, slices.EqualFunc(unbroken.effects, r.effects, func(a, b *kernel.Request) bool { return a.Input == b.Input }), when)
		require.Equal(t, unbroken.lineage(), r.lineage(), when)
	}
	for at := 1; at <= requests; at++ {
		r, _ := play(func(n int) bool { return n == at })
		same(r, fmt.Sprint("at request ", at))
	}
	r, _ := play(func(n int) bool { return n%5 == 0 })
	same(r, "at every fifth request")
	plan.CheckClones(t, r.plan, r.journal())
}
