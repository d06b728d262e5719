package sim

// AllDraws is the share of all draws, in millionths.
const AllDraws = 1_000_000

// A Distribution is a table of quantiles, from share 0 to AllDraws, with straight lines
// between them. One of a single row is constant, and the empty one is always 0.
type Distribution []Quantile

// A Quantile is the time that some share of the draws do not pass.
type Quantile struct {
	Share int64
	Time  Time
}

// Uniform returns the distribution of any time from least to most.
func Uniform(least, most Time) Distribution {
	if least == most {
		return Distribution{{AllDraws, most}}
	}
	return Distribution{{0, least}, {AllDraws, most}}
}

// exponential holds -ln(1-share), in thousandths. Its tail is cut where one draw in 100,000 is left.
var exponential = Distribution{
	{0, 0}, {100_000, 105}, {200_000, 223}, {300_000, 357}, {400_000, 511}, {500_000, 693}, {600_000, 916}, {650_000, 1050},
	{700_000, 1204}, {750_000, 1386}, {800_000, 1609}, {850_000, 1897}, {875_000, 2079}, {900_000, 2303}, {925_000, 2590},
	{950_000, 2996}, {965_000, 3352}, {980_000, 3912}, {990_000, 4605}, {995_000, 5298}, {999_000, 6908}, {999_900, 9210}, {AllDraws, 11513},
}

// Exponential returns the distribution of the gaps between independent arrivals.
func Exponential(mean Time) Distribution {
	table := make(Distribution, len(exponential))
	for i, q := range exponential {
		table[i] = Quantile{q.Share, (q.Time*mean + 500) / 1000}
	}
	return table
}

// Longest returns the most that can be drawn.
func (d Distribution) Longest() Time {
	if len(d) == 0 {
		return 0
	}
	return d[len(d)-1].Time
}

// Varies reports whether a draw needs a stream.
func (d Distribution) Varies() bool { return len(d) > 1 }

// Draw takes one draw if the distribution varies. The plainest choice gives the least time.
func (d Distribution) Draw(from Stream) Time {
	if !d.Varies() {
		return d.Longest()
	}
	share, row := int64(from.Below(AllDraws)), 1
	for d[row].Share <= share {
		row++
	}
	low, high := d[row-1], d[row]
	width := high.Share - low.Share
	return low.Time + Time((int64(high.Time-low.Time)*(share-low.Share)+width/2)/width)
}
