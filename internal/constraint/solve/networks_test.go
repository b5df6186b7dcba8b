package solve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/internal/ui/words"
	"elicit/model"
)

type instance struct {
	problem     *model.Problem
	constraints []model.Constraint
}

func parse(t testing.TB, variables string, lines ...string) instance {
	t.Helper()
	problem, err := model.ParseProblem("test.yaml", []byte("variables: ["+variables+"]\nlanguage: [a != b]\n"))
	if err != nil {
		t.Fatal(err)
	}
	in := instance{problem: problem}
	in.constraints = in.parse(t, lines...)
	return in
}

func (in instance) parse(t testing.TB, lines ...string) []model.Constraint {
	t.Helper()
	constraints, err := in.problem.ParseConstraints("test.txt", []byte(strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return constraints
}

func (in instance) solver() *Solver { return New(in.problem, in.constraints) }

func (in instance) String() string {
	return strings.Join(words.Formulas(in.problem, in.constraints), "; ")
}

func breaksAny(constraints []model.Constraint, a model.Assignment) bool {
	return slices.ContainsFunc(constraints, func(c model.Constraint) bool { return c.Rejects(a) })
}

// admits reports whether an assignment is a solution that meets the options.
func (in instance) admits(a model.Assignment, o Options) bool {
	for _, b := range o.Fixed {
		if !slices.Contains(a, b) {
			return false
		}
	}
	return len(a) == len(in.problem.Variables) && !breaksAny(in.constraints, a) && !breaksAny(o.Assume, a) &&
		(len(o.BreakOneOf) == 0 || breaksAny(o.BreakOneOf, a))
}

func (in instance) bruteForce(o Options) (solutions []string) {
	var extend func(a model.Assignment)
	extend = func(a model.Assignment) {
		if len(a) == len(in.problem.Variables) {
			if in.admits(a, o) {
				solutions = append(solutions, fmt.Sprint(a))
			}
			return
		}
		domain := in.problem.Variables[len(a)].Domain
		for i := range domain.Len() {
			if longer := append(slices.Clip(a), model.Binding{Var: model.Var(len(a)), Value: domain.At(i)}); !breaksAny(in.constraints, longer) {
				extend(longer)
			}
		}
	}
	extend(nil)
	slices.Sort(solutions)
	return solutions
}

func array(size int, domain string) string {
	return fmt.Sprintf("{name: x, shape: [%d], domain: %s}", size, domain)
}

// pairs applies a format to each pair of positions that passes a test.
func pairs(size int, format string, related func(i, j int) bool) (lines []string) {
	for j := range size {
		for i := range j {
			if related(i, j) {
				lines = append(lines, fmt.Sprintf(format, i, j))
			}
		}
	}
	return lines
}

func always(_, _ int) bool { return true }

const differ = "x[%d] != x[%d]"

func sudoku(t testing.TB, box int) instance {
	n := box * box
	return parse(t, array(n*n, fmt.Sprint("1..", n)), pairs(n*n, differ, func(i, j int) bool {
		return i/n == j/n || i%n == j%n || i/n/box == j/n/box && i%n/box == j%n/box
	})...)
}

// roster has 15 posts a day. Nobody works twice in a day, or a morning after a night.
func roster(t testing.TB, days int) instance {
	return parse(t, array(15*days, "1..25"), pairs(15*days, differ, func(i, j int) bool {
		return i/15 == j/15 || i/5+1 == j/5
	})...)
}

func golomb(t testing.TB, marks, length int) instance {
	lines := pairs(marks, "x[%d] < x[%d]", func(i, j int) bool { return i+1 == j })
	gaps := pairs(marks, "abs(x[%d] - x[%d])", always)
	for j := range gaps {
		for i := range j {
			lines = append(lines, gaps[i]+" != "+gaps[j])
		}
	}
	return parse(t, array(marks, fmt.Sprint("0..", length)), lines...)
}

// colouring is a random graph with a hidden colouring.
func colouring(t testing.TB, nodes, colours int, degree float64) instance {
	random := rand.New(rand.NewPCG(1, 0))
	return parse(t, array(nodes, fmt.Sprint("1..", colours)), pairs(nodes, differ, func(i, j int) bool {
		return i%colours != j%colours && random.Float64() < degree/float64(nodes)
	})...)
}

var forms = []string{
	"A != B", "A != B", "A != B", "A < B", "A <= B", "A == B + 1", "abs(A - B) > 1", "A != 2", "A % 3 != 1",
	"A + B == C", "A * B != C", "A / B <= C", "A % B == 0 || C > 1", "abs(A - B) != abs(C - D)",
	"max(A, B) >= min(C, D)", "A + B + C + D + E >= 6", "count(A == 1, B == 1, C > 1, D != 2, E < 2) == 2",
	"sum(A, 2 * B, -C, D, E) <= 7", "alldifferent(A, B + 1, C)", "alldifferent(A, B, C - 2, D + 2, E + 4)", "A == 1 || B != 2 || C > 1",
	"A < 2 || B == 3 || C != 1 || D > 2 || E == 2", "A != 1 && (B < C || count(D == 1, E == 1) > 0)",
}

func randomLines(random *rand.Rand, count int) []string { return instantiate(random, forms, count) }

// instantiate draws forms, and gives each the five variables in a random order.
func instantiate(random *rand.Rand, forms []string, count int) (lines []string) {
	for range count {
		var names []string
		for i, v := range random.Perm(5) {
			names = append(names, "ABCDE"[i:i+1], fmt.Sprint("v", v))
		}
		lines = append(lines, strings.NewReplacer(names...).Replace(forms[random.IntN(len(forms))]))
	}
	return lines
}

// randomCase is a network small enough for brute force, and options for it. One variable may have
// too many values for a word, or for tables.
func randomCase(t testing.TB, seed uint64) (instance, Options) {
	random := rand.New(rand.NewPCG(seed, 1))
	domains := []string{"1..3", "1..3", "1..3", "-1..1", "[0, 2, 5]", "2..2"}
	var variables []string
	for v := range 5 {
		domain := domains[random.IntN(1+int(seed)%len(domains))]
		if v == 4 && seed%8 == 0 {
			domain = []string{"-62..8", "-130..130"}[random.IntN(2)]
		}
		variables = append(variables, fmt.Sprintf("{name: v%d, domain: %s}", v, domain))
	}
	lines := randomLines(random, random.IntN(7))
	if seed%5 == 0 {
		lines = append(lines, pairs(3, "v%d != v%d", always)...)
	}
	in := parse(t, strings.Join(variables, ", "), lines...)
	o := Options{Seed: seed, Prefer: Order(random.IntN(orders)), BreakOneOf: in.parse(t, randomLines(random, random.IntN(3))...)}
	if v := model.Var(random.IntN(15)); v < 5 {
		o.Fixed = model.Assignment{{Var: v, Value: in.problem.Variables[v].Domain.Max()}}
	}
	if seed%3 == 0 {
		o.Assume = in.parse(t, randomLines(random, 2)...)
	}
	return in, o
}
