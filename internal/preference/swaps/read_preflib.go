package swaps

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
	"elicit/model"
)

var (
	prefLibName  = regexp.MustCompile(`^#\s*ALTERNATIVE NAME (\d+)\s*:\s*(.*)$`)
	prefLibOrder = regexp.MustCompile(`^(\d+)\s*:((?:\s*(?:\d+|\{[\d\s,]*\})\s*(?:,|$))+)$`)
	prefLibTier  = regexp.MustCompile(`\d+|\{[^}]*\}`)
)

func isPrefLib(file string) bool {
	return slices.Contains([]string{".soc", ".soi", ".toc", ".toi"}, strings.ToLower(filepath.Ext(file)))
}

// parsePrefLib reads orders in PrefLib's format. A line such as "7: 2,{1,4},3" is the ranking of 7 voters, with a tie in it.
func parsePrefLib(file string, content []byte) (*Data, error) {
	document, err := text.Decode(file, content)
	if err != nil {
		return nil, err
	}
	d := &Data{Attributes: model.Attributes{{Name: "alternative"}}, Reading: Reading{Layout: PrefLibFile}}
	values, names := map[string]uint16{}, &d.Attributes[0].Values
	for i, line := range strings.Split(document, "\n") {
		line = strings.TrimSpace(line)
		if match := prefLibName.FindStringSubmatch(line); match != nil {
			name := text.OneLine(match[2])
			if name == "" || slices.Contains(*names, name) {
				name = strings.TrimSpace(name + " #" + match[1])
			}
			if values[match[1]], *names = uint16(len(*names)), append(*names, name); len(*names) > MaxValues {
				return nil, fault.Inputf("there are over %d alternatives", MaxValues).At(file, i+1).WithHint("keep those that matter")
			}
		} else if line != "" && line[0] != '#' {
			if err := d.addRankings(line, i+1, values); err != nil {
				return nil, err.At(file, i+1)
			}
		}
	}
	d.dropUnused()
	if len(d.Choices(Whole, 1)) == 0 {
		return nil, fault.Inputf("there is nothing to compare: no line ranks one alternative above another").At(file, 0).WithHint("check that the file is whole")
	}
	return d, fault.Locate(d.Attributes.Validate(), file, 0)
}

func (d *Data) addRankings(text string, line int, values map[string]uint16) *fault.Input {
	match := prefLibOrder.FindStringSubmatch(text)
	if match == nil {
		return fault.Inputf("this line is no ranking").WithHint("write the number of voters and their order, as in 7: 2,1,3")
	}
	var ranked []uint16
	var ratings []int32
	tiers := prefLibTier.FindAllString(match[2], -1)
	for place, tier := range tiers {
		for id := range strings.FieldsFuncSeq(tier, func(r rune) bool { return r < '0' || r > '9' }) {
			value, named := values[id]
			if !named || slices.Contains(ranked, value) {
				return fault.Inputf("alternative %s has no name, or is ranked twice", id).WithHint("name each above the rankings, as in # ALTERNATIVE NAME 1: leek")
			}
			ranked, ratings = append(ranked, value), append(ratings, int32(len(tiers)-place))
		}
	}
	voters, err := strconv.Atoi(match[1])
	if err != nil || voters > (MaxOptions-d.Rows())/max(1, len(ranked)) {
		return fault.Inputf("the voters rank over %d alternatives in all", MaxOptions).WithHint("learn from a sample of them")
	}
	for range voters {
		task := int32(d.Rows())
		for i, value := range ranked {
			d.cells = append(d.cells, value)
			d.addOption(task, 0, ratings[i], 0, line)
		}
	}
	return nil
}
