package tla

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func assuming(modules, fact string) Files {
	return Files{Spec: Source{"M.tla", "---- MODULE M ----\nEXTENDS " + modules + "\nASSUME " + fact + "\n===="}}
}

// TLC has these modules only with a second jar, so their values are written out.
func TestBuiltInModulesGiveTheirValues(t *testing.T) {
	const modules = "SequencesExt, BagsExt, Bitwise, UndirectedGraphs"
	for _, fact := range []string{
		`Range(<<3, 3, 4>>) = {3, 4} /\ Restrict(<<5, 6>>, {1}) = <<5>> /\ AntiFunction(<<2, 3, 1>>) = <<3, 1, 2>>`,
		`RestrictValues(<<5, 6>>, LAMBDA v : v = 6) = 2 :> 6 /\ IsRestriction(<<5>>, <<5, 6>>) /\ Pointwise(<<1>>, <<2>>, +) = <<3>>`,
		`Bijection(1..2, 3..4) = {<<3, 4>>, <<4, 3>>} /\ ~ExistsInjection(1..2, {1}) /\ ExistsSurjection(1..2, {1})`,
		`SumFunction(<<2, 2>>) = 4 /\ FoldSet(Cons, <<>>, 1..3) = <<3, 2, 1>> /\ ProductSet(2..4) = 24 /\ MapThenSumSet(LAMBDA n : 2, 1..3) = 6`,
		`MapThenFoldSet(Cons, <<>>, LAMBDA n : -n, Max, 1..2) = <<-2, -1>>`,
		`Max(1..3) = 3 /\ Min(1..3) = 1 /\ kSubset(2, 1..3) = {{1, 2}, {1, 3}, {2, 3}} /\ SymDiff(1..2, 2..3) = {1, 3}`,
		`FoldLeft(-, 9, <<1, 2>>) = 6 /\ FoldRight(-, <<1, 2>>, 9) = 8 /\ FlattenSeq(<< <<1>>, <<2, 3>> >>) = <<1, 2, 3>>`,
		`SetToSortSeq(1..3, >) = Reverse(SetToSeq(1..3)) /\ SetToSeqs(4..5) = {<<4, 5>>, <<5, 4>>} /\ SeqOf({0}, 1) = {<<>>, <<0>>}`,
		`InsertAt(<<1, 3>>, 2, 2) = <<1, 2, 3>> /\ RemoveAt(<<1, 2>>, 1) = <<2>> /\ RemoveFirst(<<1, 2, 1>>, 1) = <<2, 1>> /\ Remove(<<1, 2, 1>>, 1) = <<2>>`,
		`IsStrictPrefix(<<1>>, <<1, 2>>) /\ ~IsSuffix(<<1>>, <<1, 2>>) /\ LongestCommonPrefix({<<1, 2>>, <<1, 3>>}) = <<1>>`,
		`Front(<<1, 2>>) = <<1>> /\ Last(<<1, 2>>) = 2 /\ Zip(<<1, 2>>, <<3>>) = << <<1, 3>> >>`,
		`BagAdd(7 :> 1, 7) = 7 :> 2 /\ BagRemove(7 :> 1, 7) = EmptyBag /\ 6 & 3 = 2 /\ 6 | 3 = 7 /\ 6 ^^ 3 = 5`,
		`ConnectedComponents([node |-> 1..4, edge |-> {{1, 2}, {2, 3}}]) = {1..3, {4}}`,
		`LET Range(n) == n IN Range(1) = 1`,
	} {
		assert.NoError(t, compileAndCheck(t.Context(), assuming(modules, fact), Options{}), fact)
		assert.ErrorContains(t, compileAndCheck(t.Context(), assuming(modules, "~("+fact+")"), Options{}), "assumption is false", fact)
	}
}

func TestModulesComeFromTheLibrary(t *testing.T) {
	folder := fstest.MapFS{
		"Functions.tla": {Data: []byte("---- MODULE Functions ----\nRange(f) == 7 LOCAL Own == 1\n====")},
		"Wrong.tla":     {Data: []byte("---- MODULE Wrong ----\nASSUME FALSE\n====")},
	}
	with := func(modules, fact string) Files {
		files := assuming(modules, fact)
		files.Library = FS(folder)
		return files
	}
	files := with("Functions", "Range(1) = 7")
	require.NoError(t, compileAndCheck(t.Context(), files, Options{}))
	require.NoError(t, compileAndCheck(t.Context(), with("SequencesExt", "Range(1) = SumSet(3..4)"), Options{}))
	assert.ErrorContains(t, compileAndCheck(t.Context(), with("Functions", "Own = 1"), Options{}), "Own is not defined")
	assert.ErrorContains(t, compileAndCheck(t.Context(), with("Wrong", "TRUE"), Options{}), "Wrong.tla:2:8: this assumption is false")

	before := files.digest()
	folder["Functions.tla"].Data = append(folder["Functions.tla"].Data, " an edit"...)
	assert.NotEqual(t, before, files.digest())
}
