package families_test

import (
	"slices"
	"testing"

	"elicit/internal/constraint/solve"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func small(seed uint64) []families.Instance {
	return []families.Instance{
		families.Latin(4), families.Sudoku(2, 3), families.Jigsaw(5, seed), families.Futoshiki(4, 5, seed),
		families.Queens(6), families.Roster(3, 3, 2, 2, seed), families.Exams(3, 3), families.JobShop(3, 3, seed),
		families.Frequencies(8, seed), families.Random(15, 5, 25, seed), families.Colouring(20, 4, 40, seed),
		families.Meetings(20, 5, 8, seed), families.Features(20, seed), families.Graceful(6, seed),
		families.Golomb(5, 11), families.Langford(4), families.Murder(3, 4, 6, seed), families.Zebra(3, 4, 8, seed),
		families.JobShop(2, 2, seed).Flattened(), families.Queens(5).Shuffled(seed),
	}
}

func TestEveryInstanceHasASolution(t *testing.T) {
	for seed := range uint64(4) {
		for _, in := range small(seed) {
			problem, target, err := in.Compile()
			if err != nil {
				t.Fatal(err)
			}
			_, outcome, err := solve.Find(t.Context(), problem, target, solve.Options{Budget: solve.Ample})
			if err != nil || outcome != solve.Found || len(target) == 0 {
				t.Errorf("%s, seed %d: %d constraints, outcome %v, error %v", in.Name, seed, len(target), outcome, err)
			}
		}
	}
}

func TestInstancesHaveTheirKnownSizes(t *testing.T) {
	for want, in := range map[int]families.Instance{
		100: families.Latin(5),
		810: families.Sudoku(3, 3),
		108: families.Futoshiki(5, 8, 1),
		56:  families.Queens(8),
		126: families.Roster(7, 3, 2, 3, 1),
		312: families.Exams(6, 4),
		30:  families.JobShop(6, 3, 1),
		122: families.Random(50, 10, 122, 1),
		120: families.Golomb(6, 17),
		52:  families.Murder(4, 5, 12, 1),
		64:  families.Zebra(5, 5, 14, 1),
	} {
		if len(in.Target) != want {
			t.Errorf("%s has %d constraints, want %d", in.Name, len(in.Target), want)
		}
	}
}

func TestTheSeedDecidesTheInstance(t *testing.T) {
	first, again, other := small(1), small(1), small(2)
	for i := range first {
		if !slices.Equal(first[i].Target, again[i].Target) {
			t.Errorf("%s differs between two calls", first[i].Name)
		}
	}
	if slices.Equal(first[2].Target, other[2].Target) {
		t.Errorf("%s ignores its seed", first[2].Name)
	}
}

func TestWrittenFilesReadBack(t *testing.T) {
	in := families.Sudoku(2, 2).Shuffled(1)
	problemPath, targetPath, err := in.Write(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	problem, err := model.ReadProblem(problemPath)
	if err != nil {
		t.Fatal(err)
	}
	target, err := problem.ReadConstraints(targetPath)
	if err != nil || len(target) != 56 || len(problem.Variables) != 16 || len(problem.Arrays) != 0 {
		t.Errorf("%d constraints, %d variables, %d arrays, error %v", len(target), len(problem.Variables), len(problem.Arrays), err)
	}
}
