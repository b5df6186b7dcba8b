// Package families generates problems together with the constraints to be learned, for tests and
// benchmarks. The same arguments always give the same instance, and every instance has a solution.
package families

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"elicit/model"
)

// An Instance is a problem and its target.
type Instance struct {
	Name      string
	Variables []model.VariableSpec
	Language  []string
	// Target holds the oracle's constraints, as the lines of a constraint file.
	Target []string
}

// Spec returns the problem as its file states it.
func (in Instance) Spec() *model.ProblemSpec {
	return &model.ProblemSpec{Name: in.Name, Variables: in.Variables, Language: in.Language}
}

// Comparisons returns the six comparisons, the field's usual language, followed by more relations.
func Comparisons(more ...string) []string {
	return append([]string{"a == b", "a != b", "a < b", "a > b", "a <= b", "a >= b"}, more...)
}

// Compile returns the problem and its target.
func (in Instance) Compile() (*model.Problem, []model.Constraint, error) {
	problem, err := in.Spec().Compile()
	if err != nil {
		return nil, nil, err
	}
	target, err := problem.ParseConstraints(in.Name+".target", in.targetFile())
	return problem, target, err
}

// Write saves the problem and its target in a folder, and returns their paths.
func (in Instance) Write(dir string) (problem, target string, err error) {
	problemFile, err := json.Marshal(in.Spec())
	if err != nil {
		return "", "", err
	}
	problem, target = filepath.Join(dir, in.Name+".json"), filepath.Join(dir, in.Name+".target")
	if err := os.WriteFile(problem, problemFile, 0o600); err != nil {
		return "", "", err
	}
	return problem, target, os.WriteFile(target, in.targetFile(), 0o600)
}

func (in Instance) targetFile() []byte { return []byte(strings.Join(in.Target, "\n") + "\n") }

// WithLanguage returns the instance with other relations, which must still express its target.
func (in Instance) WithLanguage(relations ...string) Instance {
	in.Language = relations
	return in
}

// Flattened replaces each array by scalars: x[2][3] becomes x_2_3.
func (in Instance) Flattened() Instance {
	flat := strings.NewReplacer("[", "_", "]", "")
	return in.renamed("-flat", in.scalars(), flat.Replace)
}

// Shuffled puts the variables in random order under random names, so that only the network has a shape.
func (in Instance) Shuffled(seed uint64) Instance {
	rng := source(seed)
	scalars := in.scalars()
	rng.Shuffle(len(scalars), func(i, j int) { scalars[i], scalars[j] = scalars[j], scalars[i] })
	return in.renamed("-shuffled", scalars, func(string) string {
		var letters [10]byte
		for i := range letters {
			letters[i] = 'a' + byte(rng.IntN(26))
		}
		return string(letters[:])
	})
}

var variableName = regexp.MustCompile(`[A-Za-z_]\w*(\[\d+\])*`)

func (in Instance) renamed(suffix string, scalars []model.VariableSpec, rename func(string) string) Instance {
	names := map[string]string{}
	for i, d := range scalars {
		names[d.Name] = rename(d.Name)
		scalars[i].Name = names[d.Name]
	}
	out := Instance{Name: in.Name + suffix, Variables: scalars, Language: in.Language}
	for _, line := range in.Target {
		out.Target = append(out.Target, variableName.ReplaceAllStringFunc(line, func(word string) string {
			if name, isVariable := names[word]; isVariable {
				return name
			}
			return word
		}))
	}
	return out
}

// scalars declares each variable by itself.
func (in Instance) scalars() []model.VariableSpec {
	var all []model.VariableSpec
	for _, d := range in.Variables {
		for _, name := range cells(d) {
			all = append(all, model.VariableSpec{Name: name, Domain: d.Domain})
		}
	}
	return all
}

// cells lists the variables that d declares, row by row.
func cells(d model.VariableSpec) []string {
	names := []string{d.Name}
	for _, length := range d.Shape {
		var longer []string
		for _, name := range names {
			for i := range length {
				longer = append(longer, name+"["+strconv.Itoa(i)+"]")
			}
		}
		names = longer
	}
	return names
}

// declare adds an array, or a scalar if there is no shape, and returns the names of its variables.
func (in *Instance) declare(name string, domain model.DomainSpec, shape ...int) []string {
	d := model.VariableSpec{Name: name, Shape: shape, Domain: domain}
	in.Variables = append(in.Variables, d)
	return cells(d)
}

func (in *Instance) require(format string, args ...any) {
	in.Target = append(in.Target, fmt.Sprintf(format, args...))
}

// differ requires different values of each pair i < j of variables that clash.
func (in *Instance) differ(variables []string, clash func(i, j int) bool) {
	for i, x := range variables {
		for j := i + 1; j < len(variables); j++ {
			if clash(i, j) {
				in.require("%s != %s", x, variables[j])
			}
		}
	}
}

func source(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// pairs lists the pairs i < j below n, in random order.
func pairs(n int, rng *rand.Rand) [][2]int {
	var all [][2]int
	for j := range n {
		for i := range j {
			all = append(all, [2]int{i, j})
		}
	}
	rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

// permutations joins random permutations of 0..size-1, end to end.
func permutations(count, size int, rng *rand.Rand) []int {
	var all []int
	for range count {
		all = slices.Concat(all, rng.Perm(size))
	}
	return all
}
