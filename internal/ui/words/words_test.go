package words_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/internal/ui/words"
	"elicit/model"
	"elicit/model/modeltest"
)

const (
	fortnight = "{name: day, labels: [2027-02-01, 2027-02-02, 2027-02-03, 2027-02-04, 2027-02-05, 2027-02-06, 2027-02-07, " +
		"2027-02-08, 2027-02-09, 2027-02-10, 2027-02-11, 2027-02-12, 2027-02-13, 2027-02-14]}"
	week   = "{name: day, labels: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]}"
	nurses = "{name: nurse, labels: [A, B, C, D, K]}"
	shifts = "{name: shift, labels: [early, late, night]}"

	ward   = "variables: [{name: r, axes: [" + nurses + ", " + fortnight + "], domain: [off, day, night], blank: off, weights: {minutes: {day: 480, night: 600}}}]"
	crews  = "variables: [{name: r, axes: [" + week + ", " + shifts + "], domain: [amber, blue, coral]}]"
	ticks  = "variables: [{name: r, axes: [" + nurses + ", " + week + ", " + shifts + "], domain: 0..1}]"
	plant  = "variables: [{name: r, axes: [{name: machine, labels: [M1, M2]}, {name: week, labels: [w1, w2, w3, w4]}], domain: [bolts, nuts, pins]}]"
	board  = "variables: [{name: x, shape: [4, 4], domain: 1..4}]"
	queens = "variables: [{name: q, shape: [6], domain: 1..6}]"
	shop   = `variables:
  - {name: frame, domain: [alloy, carbon, steel], weights: {price: {carbon: 900, steel: 100}}}
  - {name: brakes, domain: [rim, disc]}
  - {name: motor, domain: [without, with], weights: {price: {with: 700}}}
  - {name: battery, domain: [without, with]}
  - {name: ssl, domain: 0..1}
  - {name: tls1, domain: 0..1}
  - {name: tls2, domain: 0..1}
  - {name: tls3, domain: 0..1}
  - {name: threads, domain: 1..128}`
)

// each fills a pattern's mark with every number from first to last, and also knows the mark plus 1 to 5.
func each(mark string, first, last int, patterns ...string) (lines []string) {
	for i := first; i <= last; i++ {
		var pairs []string
		for step := 1; step <= 5; step++ {
			pairs = append(pairs, fmt.Sprint(mark, "+", step), fmt.Sprint(i+step))
		}
		for _, pattern := range patterns {
			lines = append(lines, strings.NewReplacer(append(pairs, mark, fmt.Sprint(i))...).Replace(pattern))
		}
	}
	return lines
}

// everyTwo fills patterns with each I and J up to last of which I is less, and with the GAP between them.
func everyTwo(last int, patterns ...string) (lines []string) {
	for gap := 1; gap <= last; gap++ {
		for _, pattern := range patterns {
			lines = append(lines, each("I", 0, last-gap, strings.NewReplacer("J", fmt.Sprint("I+", gap), "GAP", fmt.Sprint(gap)).Replace(pattern))...)
		}
	}
	return lines
}

func count(mark string, first, last int, conditions ...string) string {
	return "count(" + strings.Join(each(mark, first, last, conditions...), ", ") + ")"
}

func everyNurse(patterns ...string) []string { return each("N", 0, 4, patterns...) }

var (
	nights  = count("D", 0, 13, `r[N][D] == "night"`)
	minutes = "480 * " + count("D", 0, 13, `r[N][D] == "day"`) + " + 600 * " + nights
)

var cases = []struct {
	problem string
	lines   []string
	want    string
}{
	{ward, append(each("N", 0, 2, nights+" <= 4"), each("N", 3, 4, nights+" < 3")...), "Each nurse works at most 4 night shifts; for D and K, 2"},
	{ward, each("N", 0, 3, nights+" <= 4"), "Each nurse but K works at most 4 night shifts"},
	{ward, append(each("N", 0, 3, nights+" <= 4"), each("N", 4, 4, nights+" >= 1")...), "Each nurse but K works at most 4 night shifts. K works at least 1 night shift"},
	{ward, each("N", 3, 4, "1 <= "+nights), "D and K each work at least 1 night shift"},
	{ward, everyNurse(minutes+" <= 4320", minutes+" >= 960"), "Each nurse works from 960 to 4320 minutes"},
	{ward, everyNurse(each("D", 0, 11, `r[N][D] == "off" || r[N][D+1] == "off" || r[N][D+2] == "off"`)...), "Each nurse works at most 2 days in a row"},
	{ward, everyNurse(each("D", 0, 11, `count(r[N][D] != "off", r[N][D+1] != "off", r[N][D+2] != "off") <= 2`)...), "Each nurse works at most 2 days in a row"},
	{ward, everyNurse(each("D", 0, 11, `count(r[N][D] == "night", r[N][D+1] == "night", r[N][D+2] == "night") <= 1`)...), "Each nurse works at most 1 night shift in any 3 days"},
	{ward, everyNurse(append(each("D", 0, 11, `r[N][D] == "off" || r[N][D+1] != "off" || r[N][D+2] == "off"`),
		each("D", 0, 10, `r[N][D] == "off" || r[N][D+1] != "off" || r[N][D+2] != "off" || r[N][D+3] == "off"`)...)...), "Each nurse has stretches of at least 3 days off"},
	{ward, everyNurse(each("D", 0, 10, `r[N][D] != "off" || r[N][D+1] == "off" || r[N][D+2] == "off" || r[N][D+3] != "off"`)...), "No nurse works a stretch of just 2 days"},
	{ward, everyNurse(each("D", 0, 12, `r[N][D] != "night" || r[N][D+1] != "day"`)...), "No nurse works the day shift the day after the night shift"},
	{ward, everyNurse(each("D", 1, 12, `!(r[N][D] == "night" && r[N][D+1] != "off")`)...), "No nurse works the day after the night shift, unless the first of these days falls on Mon 1 Feb"},
	{ward, everyNurse(`count(r[N][5] != "off" || r[N][6] != "off", r[N][12] != "off" || r[N][13] != "off") <= 1`), "Each nurse works at most 1 weekend"},
	{ward, each("D", 0, 13, `r[4][D] != "night"`), "K never works the night shift"},
	{ward, append(each("D", 0, 13, `r[4][D] != "day"`), each("N", 0, 3, each("D", 0, 12, `r[N][D] != "night" || r[N][D+1] != "day"`)...)...),
		"K never works the day shift. No nurse works the day shift the day after the night shift"},
	{ward, []string{`r[4][6] == "off"`, `r[4][13] == "off"`}, "K never works on Sundays"},
	{ward, []string{`r[4][6] == "day"`}, "K always works the day shift on Sun 7 Feb"},
	{ward, append(each("D", 0, 13, count("N", 0, 4, `r[N][D] == "day"`)+" >= 1"), slices.Concat(
		each("D", 5, 6, count("N", 0, 4, `r[N][D] == "day"`)+" >= 2"), each("D", 12, 13, count("N", 0, 4, `r[N][D] == "day"`)+" >= 2"))...),
		"Each day has at least 1 nurse on the day shift; for Saturdays and Sundays, 2"},

	{crews, each("D", 0, 6, "r[D][0] != r[D][1]", "r[D][0] != r[D][2]", "r[D][1] != r[D][2]"), "Nobody works more than 1 shift a day"},
	{crews, each("D", 0, 5, "r[D][2] != r[D+1][0]"), "Nobody works the early shift the day after the night shift"},
	{crews, []string{count("D", 0, 6, `r[D][2] == "amber"`) + " <= 2", count("D", 0, 6, `r[D][2] == "blue"`) + " <= 2", count("D", 0, 6, `r[D][2] == "coral"`) + " <= 3"},
		"Nobody works more than 2 night shifts; for coral, 3"},
	{crews, []string{count("D", 0, 6, `r[D][0] == "blue"`, `r[D][1] == "blue"`, `r[D][2] == "blue"`) + " >= 5"}, "blue works at least 5 shifts"},
	{crews, each("D", 0, 6, `r[D][2] != "amber"`), "amber never works the night shift"},
	{crews, []string{`r[6][2] != "amber"`}, "amber never works the night shift on Sun"},
	{"variables: [{name: r, axes: [" + shifts + ", " + week + "], domain: [Ann, nobody, Bo], blank: nobody}]",
		append(each("D", 0, 6, `r[2][D] != "Bo"`), `r[0][0] != "nobody"`), "Bo never works the night shift. early Mon must not be nobody"},
	{"variables: [{name: on_call, axes: [" + week + "], domain: [Ann, Bo]}]", []string{count("D", 0, 6, `on_call[D] == "Bo"`) + " <= 3"}, "Bo works at most 3 days"},
	{ticks, everyNurse(each("D", 0, 6, "r[N][D][0] + r[N][D][1] + r[N][D][2] <= 1")...), "Each nurse works at most 1 shift a day"},
	{ticks, everyNurse(each("D", 0, 5, "r[N][D+1][0] + r[N][D][2] <= 1")...), "No nurse works the early shift the day after the night shift"},
	{ward, everyNurse(count("D", 0, 6, `r[N][D] == "night"`)+" <= 2", count("D", 7, 13, `r[N][D] == "night"`)+" <= 2"), "Each nurse works at most 2 night shifts in the 7 days from Mondays"},
	{ward, everyNurse(`count(r[N][6] == "night", r[N][13] == "night") <= 1`), "Each nurse works at most 1 night shift in all on Sundays"},
	{"variables: [{name: r, axes: [{name: nurses, labels: [A, B]}, " + week + "], domain: [off, day shift, night shift]}]",
		each("N", 0, 1, count("D", 0, 6, `r[N][D] == "night shift"`)+" <= 2"), "Each nurse works at most 2 night shifts"},
	{"variables: [{name: size, domain: [S, M, L]}, {name: width, domain: [120, 140, 160]}]", []string{`size != "S" || width < 160`}, "size = S excludes width over 140"},
	{plant, each("N", 0, 1, each("D", 0, 2, `r[N][D] != "pins" || r[N][D+1] != "nuts"`)...), "No machine has nuts the week after pins"},

	{shop, []string{`motor != "with" || battery == "with"`}, "A motor needs a battery"},
	{shop, []string{`frame != "carbon" || motor != "with"`}, "carbon frame excludes a motor"},
	{shop, []string{`brakes != "rim" || frame == "steel"`}, "rim brakes need steel frame"},
	{shop, []string{"ssl == 1", "tls1 != 0", "tls2 == 0"}, "Always: ssl and tls1. Never: tls2"},
	{shop, []string{"ssl == 0", "tls1 == 0 || ssl == 1"}, "Never: ssl or tls1"},
	{shop, []string{"tls1 == 0 || tls2 == 1", "tls2 == 0 || tls3 == 1", "tls3 == 0 || tls1 == 1", "tls1 == 0 || ssl == 1"},
		"All or none of tls1, tls2 and tls3. tls1 needs ssl"},
	{shop, []string{"tls1 == 1 || tls2 == 1"}, "At least one of tls1 and tls2"},
	{shop, []string{"tls1 == 1 || tls2 == 1", "tls1 == 0 || tls2 == 0"}, "Exactly one of tls1 and tls2"},
	{shop, []string{"tls1 == 0 || tls2 == 0", "tls3 == 0 || tls1 == 0", "tls2 == 0 || tls3 == 0"}, "At most one of tls1, tls2 and tls3"},
	{shop, append(each("I", 1, 3, "tlsI == 0 || ssl == 1"), "ssl == 0 || tls1 == 1 || tls2 == 1", "tls1 == 0 || tls2 == 0"),
		"ssl needs exactly one of tls1 and tls2. Each of tls1, tls2 and tls3 needs ssl"},
	{shop, []string{"tls1 + tls2 + tls3 <= 2"}, "At most 2 of tls1, tls2 and tls3"},
	{shop, []string{`900 * count(frame == "carbon") + 100 * count(frame == "steel") + 700 * count(motor == "with") <= 1000`}, "The total price must be at most 1000"},
	{shop, []string{"threads <= 64 || ssl == 1"}, "threads over 64 needs ssl"},
	{shop, []string{`frame != "steel" || 8 <= threads`}, "steel frame needs threads over 7"},
	{shop, []string{"threads != 100 || threads % 2 == ssl"}, "If threads is 100, then the remainder of threads ÷ 2 must equal ssl"},
	{board, each("I", 0, 3, "alldifferent(x[I][0], x[I][1], x[I][2], x[I][3])"), "The values in row 0 must all differ, and likewise for each row"},
	{board, each("I", 0, 3, each("J", 0, 2, "x[I][J] < x[I][J+1]")...), "row 0 column 0 must be less than row 0 column 1, and likewise for each row, all along the columns"},
	{board, []string{"x[1][0] + x[1][1] + x[1][2] + x[1][3] == 10"}, "The total of the values in row 1 must be 10"},
	{queens, everyTwo(5, "abs(q[I] - q[J]) != GAP"),
		"For each i and j where i is less than j, the gap between q i and q j must differ from j − i"},
	{board, everyTwo(3, each("K", 0, 3, each("L", 0, 3, "x[I][K] != x[J][L]")...)...),
		"For each row i, row j, column k and column l where i is less than j, row i column k must differ from row j column l"},
	{queens, each("I", 1, 5, "q[0] < q[I]"), "For each i where 0 is less than i, q 0 must be less than q i"},
	{queens, []string{"q[0] < q[1]", "q[0] < q[3]", "q[0] < q[5]"}, "q 0 must be less than q 1. q 0 must be less than q 3. q 0 must be less than q 5"},
	{strings.TrimSuffix(board, "]") + ", {name: cap, shape: [4], domain: 0..9}]", each("I", 0, 3, "x[I][0] + x[I][1] + x[I][2] + x[I][3] <= cap[I]"),
		"The total of the values in x, row 0 must be at most cap 0, and likewise for each row"},
	{shop, []string{"abs(threads - ssl) != 2 * tls1"}, "The gap between threads and ssl must differ from 2 × tls1"},
}

func TestRulesReadAsPeopleSayThem(t *testing.T) {
	for _, c := range cases {
		p, constraints := modeltest.Parse(t, c.problem, c.lines...)
		if got := strings.Join(words.Sentences(p, constraints), ". "); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

// A sentence that stayed the same without one of its constraints would hide an exception.
func TestEveryConstraintIsCitedAndMakesADifference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range cases {
		p, constraints := modeltest.Parse(t, c.problem, c.lines...)
		var cited []model.Constraint
		for _, rule := range words.Network(p, constraints) {
			cited = append(cited, rule.Constraints...)
		}
		if len(p.Distinct(cited)) != len(constraints) {
			t.Errorf("%s: cites %d of %d constraints", c.want, len(p.Distinct(cited)), len(constraints))
		}
		for range 5 {
			// Of the two covers on a Saturday, only the tighter says anything.
			i := rng.IntN(len(constraints))
			if got := words.Sentences(p, slices.Delete(slices.Clone(constraints), i, i+1)); strings.Join(got, ". ") == c.want && !strings.Contains(c.want, "Saturdays") {
				t.Errorf("%s: the same without %s", c.want, c.lines[i])
			}
		}
	}
}

func TestAnAllDifferentBesideARosterIsWorded(t *testing.T) {
	p, constraints := modeltest.Parse(t, strings.TrimSuffix(crews, "]")+", {name: van, shape: [3], domain: 1..3}]",
		"r[0][0] != r[0][1]", "r[1][0] != r[1][1]", "alldifferent(van[0], van[1], van[2])")
	if got := strings.Join(words.Sentences(p, constraints), ". "); !strings.Contains(got, "van must all differ") {
		t.Error(got)
	}
}

func TestWhatIsImpliedIsSaidOnlyWhereThatIsShorter(t *testing.T) {
	p, limits := modeltest.Parse(t, ward, everyNurse(nights+" <= 4")...)
	_, cover := modeltest.Parse(t, ward, count("N", 0, 4, `r[N][0] == "night"`)+" <= 4")
	for want, implied := range map[string][]model.Constraint{
		"Each nurse works at most 4 night shifts":       limits[4:],
		"Each nurse but K works at most 4 night shifts": cover,
	} {
		if got := strings.Join(words.Style(words.Sentences).Learned(p, limits[:4], implied), ". "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestALimitIsSightedInThePast(t *testing.T) {
	p, constraints := modeltest.Parse(t, ward, everyNurse(nights+" <= 4")...)
	if got, want := words.Limit(p, constraints), (words.Sighting{Seen: "No nurse worked more than 4 night shifts in a roster", Unit: "night shifts in a roster"}); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAnyExpressionHasWords(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, problem := range []string{
		"variables: [{name: x, domain: 0..1}, {name: y, domain: 0..1}, {name: z, domain: -2..2}]",
		"variables: [{name: x, domain: 0..0}, {name: y, domain: [0, 3]}, {name: z, domain: 0..1}]",
	} {
		for range 300 {
			text := modeltest.RandomCondition(rng, 3).Text
			p, constraints := modeltest.Parse(t, problem, text)
			if got := words.Constraint(p, constraints[0]); got == "" || strings.ContainsAny(got, "|&![<>") {
				t.Errorf("%s reads %q", text, got)
			}
		}
	}
}
