package kernel_test

import (
	"crypto/ed25519"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
)

var (
	key   = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	scope = kernel.Scope{Tenant: "acme", Mission: "survey"}
	trust = kernel.Trust{Issuers: []kernel.Issuer{{Name: "board", Key: key.Public().(ed25519.PublicKey)}}, SkewBound: 5}
)

// signed returns a grant that is valid but for what change does before it is signed.
func signed(change func(*kernel.Grant)) *kernel.Grant {
	genesis := kernel.Genesis(scope)
	g := &kernel.Grant{
		Proposal: kernel.Proposal{
			Name: "recruit", Proposer: "planner", Scope: scope, Expects: genesis.Ref(), Budget: 2, Expires: 300,
			Observations: []kernel.Observation{{Name: "demand", At: 1}},
			Plan: []kernel.Effect{
				{Verb: kernel.Reserve, Owner: "budget", Undo: kernel.Release, Units: 2},
				{Verb: kernel.Activate, Owner: "lifecycle", Undo: kernel.Retire, Units: 2},
			},
		},
		Decision: kernel.Decision{Issuer: "board", Scope: scope, Expires: 200},
		Mandate:  kernel.Mandate{Issuer: "board", Subject: "planner", Scope: scope, Expires: 100},
	}
	change(g)
	g.Decision.Proposal = g.Proposal.Digest()
	decision, mandate := g.Decision.Digest(), g.Mandate.Digest()
	g.Decision.Signature, g.Mandate.Signature = ed25519.Sign(key, decision[:]), ed25519.Sign(key, mandate[:])
	return g
}

// eachChange changes every field under a value in turn, but for signatures, and puts it back.
func eachChange(path string, value reflect.Value, changed func(path string)) {
	was := reflect.New(value.Type()).Elem()
	was.Set(value)
	switch value.Kind() {
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if field.Name != "Signature" {
				eachChange(path+"."+field.Name, inner, changed)
			}
		}
		return
	case reflect.Slice, reflect.Array:
		eachChange(path, value.Index(value.Len()-1), changed)
		return
	case reflect.String:
		value.SetString(value.String() + "x")
	case reflect.Uint8:
		value.SetUint(value.Uint() ^ 1)
	default:
		value.SetInt(value.Int() + 1)
	}
	changed(path)
	value.Set(was)
}

func TestRecordsHaveNoFieldOutsideTheirDigest(t *testing.T) {
	g := signed(func(*kernel.Grant) {})
	head, changes := g.Successor(), 0
	for _, record := range []interface{ Digest() kernel.Digest }{&g.Proposal, &g.Decision, &g.Mandate, &head} {
		before := record.Digest()
		eachChange(reflect.TypeOf(record).String(), reflect.ValueOf(record).Elem(), func(path string) {
			require.NotEqual(t, before, record.Digest(), path)
			changes++
		})
	}
	require.Equal(t, 33, changes)

	a, b := kernel.Genesis(kernel.Scope{Tenant: "ab", Mission: "c"}), kernel.Genesis(kernel.Scope{Tenant: "a", Mission: "bc"})
	require.NotEqual(t, a.Digest(), b.Digest())
}

// Stores and owners keep these, so a release that changed them could not carry on from an earlier one.
func TestRecordsKeepTheirDigestsAndIdentities(t *testing.T) {
	g := signed(func(*kernel.Grant) {})
	head := g.Successor()
	require.Equal(t, "sha256:fe83144caa7a49f60f544a78d5bdc25926d5f2080db1355464e1fec715c1334e", head.Digest().String())
	require.Equal(t, "sha256:8eb08fbc9df0c36c9805d0a3411dfe3139b9b03eefab46d77cb248ac1990d8a7", g.Mandate.Digest().String())
	retire := g.Cleanup(1, kernel.Retire)
	require.EqualValues(t, "6af900b333ac/1/retire", retire.Operation)
	require.EqualValues(t, "6af900b333ac/1/activate", retire.Resource)
	require.Equal(t, g.Request(1).Operation, retire.Resource)
}

func TestRecordsSurviveJSON(t *testing.T) {
	g := signed(func(*kernel.Grant) {})
	read, err := kernel.Decode[*kernel.Grant](kernel.Encode(g))
	require.NoError(t, err)
	require.Equal(t, g, read)

	digits := strings.Repeat("ab", 32)
	for _, text := range []string{digits, "sha256:" + digits[2:], "sha256:" + digits + "ab", "sha256:zz" + digits[2:]} {
		require.ErrorContains(t, json.Unmarshal([]byte(`"`+text+`"`), new(kernel.Digest)), "is not a digest")
	}
}

func TestAuthorityIsCheckedInFull(t *testing.T) {
	require.Empty(t, trust.Check(signed(func(*kernel.Grant) {}), 0))
	for i, test := range []struct {
		want   kernel.Reason
		signed func(*kernel.Grant)
	}{
		{kernel.UntrustedIssuer, func(g *kernel.Grant) { g.Decision.Issuer = "stranger" }},
		{kernel.UntrustedIssuer, func(g *kernel.Grant) { g.Mandate.Issuer = "stranger" }},
		{kernel.UntrustedIssuer, func(g *kernel.Grant) { g.Proposal.Proposer, g.Mandate.Subject = "board", "board" }},
		{kernel.WrongScope, func(g *kernel.Grant) { g.Decision.Scope.Tenant = "other" }},
		{kernel.WrongScope, func(g *kernel.Grant) { g.Mandate.Scope.Mission = "other" }},
		{kernel.WrongSubject, func(g *kernel.Grant) { g.Mandate.Subject = "other" }},
	} {
		require.Equal(t, test.want, trust.Check(signed(test.signed), 0), "case %d", i)
	}
}

func TestAuthorityDoesNotSurviveAnyChangeAfterSigning(t *testing.T) {
	g := signed(func(*kernel.Grant) {})
	eachChange("grant", reflect.ValueOf(g).Elem(), func(path string) { require.NotEmpty(t, trust.Check(g, 0), path) })

	keyless := kernel.Trust{Issuers: []kernel.Issuer{{Name: "board"}}}
	require.Equal(t, kernel.BadSignature, keyless.Check(g, 0))
	g.Decision.Signature = g.Mandate.Signature
	require.Equal(t, kernel.BadSignature, trust.Check(g, 0))
}

func TestAuthorityExpiresExclusivelyLessTheSkewBound(t *testing.T) {
	g := signed(func(*kernel.Grant) {})
	for clock, want := range map[kernel.Time]kernel.Reason{
		94: "", 95: kernel.MandateExpired, 194: kernel.MandateExpired, 195: kernel.DecisionExpired,
		294: kernel.DecisionExpired, 295: kernel.ProposalExpired,
	} {
		require.Equal(t, want, trust.Check(g, clock), "at %d", clock)
	}
}
