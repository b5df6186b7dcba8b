package swaps

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"elicit/model"
)

// MaxOptions bounds the options of a survey, all its tasks together.
const MaxOptions = 2_000_000

// A Choice says that the first of some stored outcomes was preferred to the others.
type Choice struct {
	Options []int32
	Person  int32
	// Weight is what it is worth in independent choices: those made of one person's ratings share rows.
	Weight float32
}

// Of keeps the choices of so many people, from the first.
func Of(choices []Choice, first, people int) []Choice {
	return slices.DeleteFunc(choices, func(c Choice) bool { return int(c.Person) < first || int(c.Person) >= first+people })
}

// Survey reports whether the rows are options that are compared only within their tasks. Such data has no swaps of its own: see Pairs.
func (d *Data) Survey() bool { return d.tasks != nil }

// Outcomes counts the stored outcomes.
func (d *Data) Outcomes() int { return len(d.cells) / len(d.Attributes) }

// Label returns a stored outcome's place in its task, or "" if the places are not known.
func (d *Data) Label(at int32) string {
	if len(d.Labels) == 0 {
		return ""
	}
	return d.Labels[d.labels[at]]
}

func (d *Data) addOption(task, person, rating, label int32, line int) {
	d.tasks, d.people, d.labels = append(d.tasks, task), append(d.people, person), append(d.labels, label)
	d.ratings, d.lines = append(d.ratings, rating), append(d.lines, int32(line))
}

// absent is a survey's missing cell until dropUnused has run.
const absent = math.MaxUint16

// dropUnused drops the values that no cell of a survey has. A missing cell becomes one more than the last value.
func (d *Data) dropUnused() {
	n := len(d.Attributes)
	for attribute, a := range d.Attributes {
		used, codes := map[uint16]bool{}, map[uint16]uint16{}
		for i := attribute; i < len(d.cells); i += n {
			used[d.cells[i]] = true
		}
		var values []string
		for value, name := range a.Values {
			if used[uint16(value)] {
				codes[uint16(value)], values = uint16(len(values)), append(values, name)
			}
		}
		d.Attributes[attribute].Values, codes[absent] = values, uint16(len(values))
		for i := attribute; i < len(d.cells); i += n {
			d.cells[i] = codes[d.cells[i]]
		}
	}
}

// eachTask yields the stored outcomes that are compared with each other, and who compared them.
func (d *Data) eachTask(yield func(options []int32, person int32) bool) {
	all := count(d.Outcomes())
	for start, end := 0, 0; start < len(all); start = end {
		var person int32
		switch {
		case d.Rated:
			end = len(all)
		case !d.Survey():
			end = start + 2
		default:
			for person = d.people[start]; end < len(all) && d.tasks[end] == d.tasks[start]; {
				end++
			}
		}
		if !yield(all[start:end:end], person) {
			return
		}
	}
}

func (d *Data) rating(at int32) int32 {
	if d.ratings == nil {
		return 1 - at%2
	}
	return d.ratings[at]
}

// Tasks counts the tasks.
func (d *Data) Tasks() (tasks int) {
	for range d.eachTask {
		tasks++
	}
	return tasks
}

// Choices lists the evidence in part of the data. Each person's tasks are dealt to the folds in turn; so are their rated rows, if they have no tasks.
// Ratings and rankings become pairs: each option against its next few in a fixed shuffle, as many as give about most pairs in all.
func (d *Data) Choices(part Part, most int) (choices []Choice) {
	const mostPartners = 12
	random, turns := rand.New(rand.NewPCG(0, 1)), map[int32]int{}
	var order []int
	dealt := func(person int32) bool {
		if _, met := turns[person]; !met {
			turns[person] = random.IntN(Folds)
		}
		// The turns of a round are shuffled, so that no fold follows a pattern in the table.
		if turns[person]++; len(d.People) > 0 {
			return part.has(turns[person] % Folds)
		} else if len(order) == 0 {
			order = random.Perm(Folds)
		}
		fold := order[0]
		order = order[1:]
		return part.has(fold)
	}
	byRow := d.Rated || d.Reading.Layout == RatedRows && d.Reading.Task == ""
	partners := min(max(1, most/d.Outcomes()), mostPartners)
	for options, person := range d.eachTask {
		random.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
		if byRow {
			options = slices.DeleteFunc(options[:min(len(options), max(most, 2))], func(int32) bool { return !dealt(person) })
		} else if !dealt(person) {
			continue
		}
		if d.Reading.Choice == "" {
			choices = slices.AppendSeq(choices, d.graded(options, person, partners))
		} else if len(options) > 1 {
			slices.SortStableFunc(options, func(a, b int32) int { return cmp.Compare(d.rating(b), d.rating(a)) })
			choices = append(choices, Choice{options, person, 1})
		}
	}
	return choices
}

// graded yields the pairs of options with different ratings, among each option and so many partners after it.
func (d *Data) graded(options []int32, person int32, partners int) iter.Seq[Choice] {
	return func(yield func(Choice) bool) {
		n := len(options)
		// With random ratings, this weight gives wins less losses the variance of as many coin flips.
		weight := 3 / float32(min(n-1, 2*partners)+2)
		for step := 1; step <= min(partners, n/2); step++ {
			for i := 0; i < n && (2*step < n || i < step); i++ {
				a, b := options[i], options[(i+step)%n]
				if d.rating(a) < d.rating(b) {
					a, b = b, a
				}
				if d.rating(a) > d.rating(b) && !yield(Choice{[]int32{a, b}, person, weight}) {
					return
				}
			}
		}
	}
}

// Pairs returns choices as pairs over other attributes, which have these ones' names. A number becomes the nearest of its attribute's values.
// An option with a missing cell is in no pair.
func (d *Data) Pairs(choices []Choice, attributes model.Attributes) *Data {
	nearest := d.translator(attributes, true)
	return FromPairs(attributes, func(yield func(Pair) bool) {
		for _, choice := range choices {
			line := d.lines[int(choice.Options[0])*d.Rows()/d.Outcomes()]
			for _, other := range choice.Options[1:] {
				if better, worse := nearest(d.unpack(choice.Options[0])), nearest(d.unpack(other)); better != nil && worse != nil && !yield(Pair{better, worse, int(line)}) {
					return
				}
			}
		}
	})
}

// translator returns a function that restates an outcome in other attributes, or gives nil if they lack one of its values.
// With rounding, a number that they lack becomes the nearest that they have.
func (d *Data) translator(attributes model.Attributes, rounding bool) func(model.Outcome) model.Outcome {
	places := d.Places(attributes)
	return func(o model.Outcome) model.Outcome {
		other := make(model.Outcome, len(o))
		for attribute, value := range o {
			place := places[attribute][value]
			if other[attribute] = place.Nearest(); place == model.Nowhere || place.From != place.To && !rounding {
				return nil
			}
		}
		return other
	}
}

// Places finds each of the data's values, and then a missing one, among the values of other attributes with the same names.
func (d *Data) Places(attributes model.Attributes) [][]model.Place {
	places := make([][]model.Place, len(attributes))
	for attribute, a := range attributes {
		locate := a.Locator()
		for _, value := range d.Attributes[attribute].Values {
			places[attribute] = append(places[attribute], locate(value))
		}
		places[attribute] = append(places[attribute], model.Nowhere)
	}
	return places
}

// Exclusive finds the runs of columns of 0 and 1 that are never 1 together, where chance would often have them so: one attribute, spelled out.
func (d *Data) Exclusive() (groups [][]int) {
	const often = 20
	apart := func(a, b int) bool {
		if !slices.Equal(d.Attributes[a].Values, []string{"0", "1"}) || !slices.Equal(d.Attributes[b].Values, []string{"0", "1"}) {
			return false
		}
		var counts [3][3]int
		for at := range int32(d.Outcomes()) {
			counts[d.Outcome(at)[a]][d.Outcome(at)[b]]++
		}
		return counts[1][1] == 0 && counts[1][0]*counts[0][1] > often*d.Outcomes()
	}
	for a := 0; a < len(d.Attributes); {
		group := []int{a}
		for a++; a < len(d.Attributes) && !slices.ContainsFunc(group, func(b int) bool { return !apart(a, b) }); a++ {
			group = append(group, a)
		}
		if len(group) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}
