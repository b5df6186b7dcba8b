//go:build unix

package main

import (
	"cmp"

	"elicit/internal/testkit/families"
)

// paper sets the constraint paper's question counts beside ours, without the closing check.
func (b *bench) paper() *table {
	t := newTable(1, "Problem", "quacq", "paper", "multiacq", "paper", "macq-co", "paper", "guided", "multiacq, seconds")
	equality := []string{"a == b", "a != b"}
	for _, c := range []struct {
		name                    string
		instance                families.Instance
		quacq, multiacq, macqCo float64
		// same says that the instance is the paper's own, or differs only in its clues, so that the counts are targets.
		same    bool
		seconds float64
	}{
		{"Murder", families.Murder(4, 5, 12, 1).WithLanguage(equality...), 518, 404, 404, true, 0},
		{"Latin", families.Latin(5).WithLanguage(equality...), 1078, 379, 379, true, 0},
		{"Sudoku", families.Sudoku(3, 3).WithLanguage(equality...), 10110, 3821, 3821, true, 10},
		{"Golomb-12", families.Golomb(12, 110), 4258, 1946, 1946, false, 0},
		{"RLFAP", families.Frequencies(13, 1), 1738, 621, 1095, false, 0},
		{"Langford", families.Langford(12), 2925, 696, 1868, false, 0},
		{"Zebra", families.Zebra(5, 5, 14, 1), 771, 823, 748, false, 0},
		{"Graceful Graphs", families.Graceful(12, 1), 1539, 1706, 1440, false, 0},
	} {
		z := b.puzzle(c.instance)
		count := func(algorithm string, limit float64) (string, lesson) {
			l := typical(b.lessons(z, "--algorithm", algorithm, "--probes", "0"))
			if !c.same {
				limit = 0
			}
			return cmp.Or(b.verdict(l), b.atMost(l.Questions, limit)), l
		}
		quacq, _ := count("quacq", 1.25*c.quacq)
		multiacq, l := count("multiacq", 1.15*c.multiacq)
		macqCo, _ := count("macq-co", 0)
		guided, _ := count("guided", 0)
		t.add(c.name, quacq, number(c.quacq), multiacq, number(c.multiacq), macqCo, number(c.macqCo), guided, b.atMost(l.Seconds, c.seconds))
	}
	return t
}
