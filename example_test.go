package elicit_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"

	"elicit"
	"elicit/model"
)

const meeting = `
variables:
  - {name: start, domain: 9..17}
  - {name: end, domain: 9..17}
  - {name: room, domain: [attic, hall, garden]}
language: ["a < b", "a != b", 'a != "attic"', 'a != "garden"']
`

// bookable knows the rules. A question may leave variables out, and a rule counts only if it has all of its own.
func bookable(_ context.Context, a elicit.Assignment) (bool, error) {
	start, hasStart := a["start"].(int)
	end, hasEnd := a["end"].(int)
	if hasStart && hasEnd && start >= end {
		return false, nil
	}
	return a["room"] != "attic", nil
}

func ExampleLearn() {
	problem, err := model.ParseProblem("meeting.yaml", []byte(meeting))
	if err != nil {
		log.Fatal(err)
	}
	result, err := elicit.Learn(context.Background(), problem, bookable, elicit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status)
	fmt.Println(strings.Join(result.Constraints, "\n"))
	// Unordered output:
	// converged
	// start < end
	// room != "attic"
}

func ExampleReplay() {
	problem, err := model.ParseProblem("meeting.yaml", []byte(meeting))
	if err != nil {
		log.Fatal(err)
	}
	var exported bytes.Buffer
	if _, err := elicit.Learn(context.Background(), problem, bookable, elicit.Options{Log: &exported}); err != nil {
		log.Fatal(err)
	}
	honest := exported.String()

	result, err := elicit.Replay(strings.NewReader(honest))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, "with", len(result.Constraints), "constraints")

	_, err = elicit.Replay(strings.NewReader(strings.Replace(honest, `"answer":"no"`, `"answer":"yes"`, 1)))
	fmt.Println("an altered answer is caught:", err != nil)
	// Output:
	// converged with 2 constraints
	// an altered answer is caught: true
}
