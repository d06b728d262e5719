package capability_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/work"
)

func TestAColdTaskGeneratesAndAWarmOneOnlyAdmits(t *testing.T) {
	r := newRig(t, "affine")
	assert.Equal(t, "100", r.run())
	assert.Equal(t, "search approve generate review read admit approve install approve remember compute", r.asked())
	assert.Equal(t, []capability.Record{{Key: key, Artifact: r.keep("affine"), Expires: now + lifetime}}, r.records)
	cold := r.report.Item("item").Result

	assert.Equal(t, "100", r.run())
	assert.Equal(t, "search review read admit approve install compute", r.asked())
	warm := r.report.Item("item").Result
	assert.Equal(t, cold.Artifact, warm.Artifact)
	assert.NotEqual(t, cold.Admission, warm.Admission)
	assert.Len(t, r.catalogue.Installed(), 2)
}

func TestTheMissionsSpecialistIsAcquiredAlike(t *testing.T) {
	r := newRig(t, "variance")
	r.contract, r.arguments = variance, []work.Value{work.Integer(2), work.Integer(4), work.Integer(9)}
	assert.Equal(t, "78", r.run())
}

func TestEachRefusalBesideANeighbourThatPasses(t *testing.T) {
	length := func(r *rig) int { return r.records[0].Artifact.Length }
	budget := func(by int) func(*rig) {
		return func(r *rig) {
			alter(r, capability.OpReview, func(review *capability.Review) { review.Budget = length(r) + by })
		}
	}
	read := func(change func(code []byte) []byte) func(*rig) {
		return func(r *rig) { alter(r, capability.OpRead, func(code *[]byte) { *code = change(*code) }) }
	}
	report := func(change func(*capability.Report)) func(*rig) {
		return func(r *rig) { alter(r, capability.OpAdmit, change) }
	}
	record := func(name string) func(*rig) { return func(r *rig) { r.records[0].Artifact = r.keep(name) } }
	argument := func(value work.Value) func(*rig) { return func(r *rig) { r.arguments[0] = value } }

	for name, c := range map[string]struct {
		arrange func(*rig)
		// want is the item's output or its reason, and last the last request that was made.
		want, last string
	}{
		"no contract":               {func(r *rig) { r.contract = capability.Contract{} }, "no_contract", ""},
		"the largest input":         {argument(work.Integer(255)), "4", "compute"},
		"an input too large":        {argument(work.Integer(256)), "outside_contract", ""},
		"an input that would wrap":  {argument(work.Integer(1<<32 + 31)), "outside_contract", ""},
		"an input that is text":     {argument(work.Value{Type: "text", Data: "31"}), "outside_contract", ""},
		"a record just fresh":       {func(r *rig) { r.records[0].Expires = now + skewBound + 1 }, "100", "compute"},
		"a record just stale":       {func(r *rig) { r.records[0].Expires = now + skewBound }, "stale_record", "search"},
		"a fresh and a stale one":   {func(r *rig) { r.remember("one-wrong").Expires = now }, "100", "compute"},
		"two fresh records":         {func(r *rig) { r.remember("affine") }, "ambiguous_record", "search"},
		"one record twice":          {func(r *rig) { r.remember("plain") }, "ambiguous_record", "search"},
		"a search refused":          {func(r *rig) { r.refuse(capability.OpSearch, 1, "") }, "owner_denied", "search"},
		"a review refused":          {func(r *rig) { r.refuse(capability.OpReview, 1, "unread") }, "unread", "review"},
		"an answer that is no list": {func(r *rig) { r.spoil = func(reply *kernel.Reply) { reply.Output = "7" } }, string(work.Malformed), "search"},
		"an exact budget":           {budget(0), "100", "compute"},
		"a budget one short":        {budget(-1), "over_byte_budget", "review"},
		"a review of another module": {func(r *rig) {
			alter(r, capability.OpReview, func(review *capability.Review) { review.Artifact.Digest[0]++ })
		}, "wrong_review", "review"},
		"a review for another need": {func(r *rig) {
			alter(r, capability.OpReview, func(review *capability.Review) { review.Need[0]++ })
		}, "wrong_review", "review"},
		"a byte missing":            {read(func(code []byte) []byte { return code[1:] }), "wrong_length", "read"},
		"a byte too many":           {read(func(code []byte) []byte { return append(code, 0) }), "wrong_length", "read"},
		"a byte changed":            {read(func(code []byte) []byte { code[9]++; return code }), "wrong_digest", "read"},
		"another right module":      {record("affine"), "100", "compute"},
		"one wrong answer in 256":   {record("one-wrong"), "wrong_answer", "admit"},
		"an endless loop":           {record("loop"), "out_of_fuel", "admit"},
		"an import":                 {record("import"), "import", "admit"},
		"a report on other bytes":   {report(func(p *capability.Report) { p.Artifact.Digest[0]++ }), "wrong_report", "admit"},
		"a report on too few cases": {report(func(p *capability.Report) { p.Cases, p.Passed = 255, 255 }), "wrong_report", "admit"},
		"a failure with no reason":  {report(func(p *capability.Report) { p.Passed-- }), "wrong_answer", "admit"},
		"an approval denied":        {func(r *rig) { r.refuse(work.Approve, 1, kernel.PolicyDenied) }, "policy_denied", "approve"},
		"a review as a grant": {func(r *rig) {
			r.spoil = func(reply *kernel.Reply) {
				if reply.Request.Op == work.Approve {
					reply.Output = r.journal(capability.ReviewRecord)[0].Data
				}
			}
		}, "untrusted_issuer", "approve"},
		"an installation refused once":  {func(r *rig) { r.refuse(capability.OpInstall, 1, kernel.StaleEpoch) }, "100", "compute"},
		"an installation refused twice": {func(r *rig) { r.refuse(capability.OpInstall, 2, kernel.StaleEpoch) }, "stale_epoch", "install"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.remember("plain")
			c.arrange(r)
			require.Equal(t, c.want, r.run())
			asked := r.asked()
			assert.Equal(t, c.last, asked[strings.LastIndex(asked, " ")+1:])
			assert.NotContains(t, asked, "generate")
			if c.last != "compute" {
				assert.Empty(t, r.catalogue.Installed())
				assert.Empty(t, r.journal(work.InvocationRecord, work.ResultRecord))
				assert.Zero(t, r.report.Spent)
			}
		})
	}
}

func TestARecordOfAnotherKeyIsNoRecord(t *testing.T) {
	for part, differ := range map[string]func(*capability.Key){
		"contract": func(k *capability.Key) { k.Contract.B++ },
		"owner":    func(k *capability.Key) { k.Owner = "stranger" },
		"scope":    func(k *capability.Key) { k.Scope.Tenant = "b" },
		"profile":  func(k *capability.Key) { k.Profile = "other" },
	} {
		r := newRig(t, "affine")
		differ(&r.remember("plain").Key)
		assert.Equal(t, "100", r.run(), part)
		assert.Len(t, r.briefs, 1, part)
	}
}

func TestAGeneratedModuleThatFailsIsNotRemembered(t *testing.T) {
	r := newRig(t, "one-wrong")
	assert.Equal(t, "wrong_answer", r.run())
	assert.Empty(t, r.records)
}

func TestMemoryRefusingARecordCostsTheTaskNothing(t *testing.T) {
	r := newRig(t, "plain")
	r.refuse(capability.OpRemember, 2, kernel.AtCapacity)
	assert.Equal(t, "100", r.run())
	assert.Empty(t, r.records)
}

func TestTheGrantToGenerateDoesNotInstall(t *testing.T) {
	r := newRig(t, "plain")
	var first kernel.Payload
	r.spoil = func(reply *kernel.Reply) {
		if reply.Request.Op == work.Approve && first == "" {
			first = reply.Output
		} else if reply.Request.Op == work.Approve {
			reply.Output = first
		}
	}
	assert.Equal(t, "wrong_plan", r.run())
	assert.Empty(t, r.catalogue.Installed())
}

func TestAnObservationRenewsNothingOfAnAcquisition(t *testing.T) {
	r := newRig(t)
	r.remember("plain")
	r.intercept = func(request *kernel.Request) *kernel.Reply {
		if request.Op == work.Approve {
			return request.Answer(kernel.NotYet)
		}
		return nil
	}
	require.Empty(t, r.run())
	r.intercept = nil
	loss := work.Change{ID: "loss", Way: work.Continuation, Cause: kernel.Observation{Name: "disk", At: now}}
	assert.Equal(t, "100", r.drive(kernel.Input{Kind: kernel.Signalled, Signal: loss.Signal()}))
	assert.Equal(t, "search review read admit approve search review read admit approve install compute", r.asked())
}

func TestACrashAfterAnyRequestChangesNoRecordAndRepeatsNoEffect(t *testing.T) {
	types := []kernel.RecordType{
		capability.SearchRecord, capability.ApprovalRecord, capability.ReviewRecord, capability.ExaminationRecord,
		capability.AdmissionRecord, capability.OutcomeRecord, kernel.IntentRecord, kernel.ReceiptRecord, work.ResultRecord,
	}
	for _, authored := range []bool{false, true} {
		run := func(crashAt int) *rig {
			r := newRig(t, "plain")
			if r.authored, r.crashAt = authored, crashAt; authored {
				r.drafts = []string{"one-wrong", "plain"}
			}
			require.Equal(t, "100", r.run(), "a crash after request %d", crashAt)
			return r
		}
		whole := run(0)
		for at := range whole.requests {
			crashed := run(at + 1)
			assert.Equal(t, whole.journal(types...), crashed.journal(types...))
			assert.Equal(t, whole.briefs, crashed.briefs)
			assert.Equal(t, whole.records, crashed.records)
		}
	}
}

func TestAJournalThatCannotBeReadStopsTheTask(t *testing.T) {
	r := newRig(t)
	r.remember("plain")
	r.intercept = func(request *kernel.Request) *kernel.Reply {
		if request.Op == kernel.Append && request.Record.Type == capability.ReviewRecord {
			request.Record.Data = "["
		}
		return nil
	}
	assert.Empty(t, r.run())
	assert.ErrorContains(t, r.err, "reading a capability.Review from the journal")
}
