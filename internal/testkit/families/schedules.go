package families

import (
	"fmt"

	"elicit/model"
)

// Roster gives each place of each shift a nurse. Nobody works twice in a day, nor the last shift
// and then the next day's first. That many exceptions, drawn at random, lift the rule for one pair.
func Roster(days, shifts, places, exceptions int, seed uint64) Instance {
	in := Instance{Name: fmt.Sprintf("roster-%dx%dx%d", days, shifts, places), Language: Comparisons()}
	daily := shifts * places
	roster := in.declare("roster", model.Range(1, daily+2*places), days, shifts, places)
	in.differ(roster, func(i, j int) bool {
		return i/daily == j/daily || j/places == i/places+1
	})
	rng := source(seed)
	for range exceptions {
		i, last := rng.IntN(len(in.Target)), len(in.Target)-1
		in.Target[i], in.Target = in.Target[last], in.Target[:last]
	}
	return in
}

// Exams gives each exam its own slot, and the exams of one semester different days.
func Exams(semesters, courses int) Instance {
	const slotsADay = 4
	in := Instance{
		Name:     fmt.Sprintf("exams-%dx%d", semesters, courses),
		Language: Comparisons(fmt.Sprintf("a / %d != b / %[1]d", slotsADay), fmt.Sprintf("a / %d == b / %[1]d", slotsADay)),
	}
	days := max(semesters*courses/slotsADay+4, courses)
	exam := in.declare("exam", model.Range(0, days*slotsADay-1), semesters, courses)
	in.differ(exam, func(_, _ int) bool { return true })
	for i := range exam {
		for j := i + 1; j < (i/courses+1)*courses; j++ {
			in.require("%s / %d != %s / %[2]d", exam[i], slotsADay, exam[j])
		}
	}
	return in
}

// JobShop runs each job's tasks in order. A task lasts one, two or three units of time.
func JobShop(jobs, tasks int, seed uint64) Instance {
	in := Instance{
		Name:     fmt.Sprintf("jobshop-%dx%d", jobs, tasks),
		Language: Comparisons("a + 1 == b", "a + 2 == b", "a + 3 == b"),
	}
	rng := source(seed)
	horizon := model.Range(1, 6*tasks+2)
	start, end := in.declare("start", horizon, jobs, tasks), in.declare("end", horizon, jobs, tasks)
	for i := range start {
		in.require("%s + %d == %s", start[i], 1+rng.IntN(3), end[i])
		if i%tasks > 0 {
			in.require("%s <= %s", end[i-1], start[i])
		}
	}
	return in
}

// Frequencies assigns frequencies to two-way radio links. The two directions of a link are a fixed
// distance apart, and links of one site, or of neighbouring sites, must keep some distance.
func Frequencies(links int, seed uint64) Instance {
	const channels, step, duplex, linksASite = 18, 10, 200, 4
	in := Instance{Name: fmt.Sprintf("frequencies-%d", 2*links), Language: []string{fmt.Sprintf("abs(a - b) == %d", duplex)}}
	gaps := []int{5, 15, 25, 35}
	for _, gap := range gaps {
		in.Language = append(in.Language, fmt.Sprintf("abs(a - b) > %d", gap))
	}
	var band []int
	for i := range 2 * channels {
		band = append(band, i/channels*duplex+i%channels*step)
	}
	rng := source(seed)
	f := in.declare("f", model.Numbers(band...), 2*links)
	site, solution := rng.Perm(links), make([]int, links)
	for link := range links {
		in.require("abs(%s - %s) == %d", f[2*link], f[2*link+1], duplex)
		site[link], solution[link] = site[link]/linksASite, band[site[link]%linksASite*4+rng.IntN(2)]
	}
	for _, pair := range pairs(links, rng) {
		i, j := pair[0], pair[1]
		gap := gaps[rng.IntN(len(gaps))]
		near := site[i] == site[j] || abs(site[i]-site[j]) == 1 && rng.IntN(3) == 0
		if near && abs(solution[i]-solution[j]) > gap {
			for direction := range 4 {
				in.require("abs(%s - %s) > %d", f[2*i+direction/2], f[2*j+direction%2], gap)
			}
		}
	}
	return in
}

func abs(n int) int { return max(n, -n) }
