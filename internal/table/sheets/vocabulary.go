package sheets

import (
	"regexp"
	"slices"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/table"
	"elicit/internal/text"
)

// Words by which a sheet says what a row, a column or a cell is.
var (
	personWords = strings.Fields(`nurse staff employee person people who worker member crew doctor agent
		mitarbeiter mitarbeiterin pflegekraft infirmier infirmière empleado medewerker`)
	rowNouns   = strings.Fields("nurse employee worker crew doctor agent shift machine line product period room")
	dayWords   = strings.Fields("day date datum")
	shiftWords = strings.Fields("shift duty schicht dienst poste turno")
	shiftNames = strings.Fields("early late night morning afternoon evening früh spät nacht matin soir nuit call backup")
	asideWords = strings.Fields(`total totals sum count cover key code codes legend note notes comment comments remark remarks week wk kw
		summe gesamt legende légende bemerkung bemerkungen`)
	periodWords = strings.Fields("week wk kw date period roster rota id no row solution")
	offWords    = strings.Fields("off rest free frei repos libre vrij do d/o rd rh - – — / .")
	leaveWords  = strings.Fields(`leave al a/l annual holiday holidays vacation pto sick sickness s/l maternity absent away
		urlaub krank ca congé congés maladie vacaciones ferie verlof ziek`)
	switchWords = strings.Fields("yes no y true false with without on off")
)

// nounOf is the word for a row: that of its heading, if it reads well in a sentence.
func nounOf(heading string) string {
	for _, word := range table.Words(strings.ToLower(heading)) {
		if slices.Contains(rowNouns, word) {
			return word
		}
	}
	return "person"
}

// namesPeople reports whether a heading stands over people's names, as "Staff name" does and "Product name" does not.
func namesPeople(heading string) bool {
	return axes.Mentions(heading, personWords...) || plainName.MatchString(heading) || namePart.MatchString(heading)
}

var (
	plainName = regexp.MustCompile(`(?i)^(full )?(names?|nom|nombre|nome|naam)\W*$`)
	namePart  = regexp.MustCompile(`(?i)^((first|given|last|family)[ _]?name|forename|surname|vorname|nachname|prénom)$`)
)

func isOff(cell string) bool {
	return slices.Contains(offWords, strings.TrimPrefix(strings.ToLower(cell), "day "))
}

func isFilled(cell string) bool { return cell != "" }

// isIdle reports whether a cell holds no work.
func isIdle(cell string) bool { return cell == "" || cell == "0" || isOff(cell) }

func isLeave(cell string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(cell)), func(word string) bool { return slices.Contains(leaveWords, word) })
}

// identity is the same for spellings of one name or value.
func identity(name string) string { return text.Fold(table.Unpunctuated(name)) }

var nameSeparator = regexp.MustCompile(`\s*(?:[,;/&+\n]| and )\s*`)

// namesOf splits a cell that names several people.
func namesOf(cell string) []string {
	if !strings.ContainsAny(cell, ",;/&+\n ") {
		return []string{cell}
	}
	return slices.DeleteFunc(nameSeparator.Split(cell, -1), func(name string) bool { return name == "" })
}

// splitter returns namesOf if some cells list people, as "Ann, Bob" does and "Smith, Ann" does not:
// then the problem knows the parts, or they turn up in different company.
func (f *finder) splitter(cells []string) func(string) []string {
	company, mixed, known := map[string]string{}, map[string]bool{}, false
	for _, cell := range slices.Compact(slices.Sorted(slices.Values(cells))) {
		for _, name := range namesOf(cell) {
			if other, seen := company[name]; seen && other != cell {
				mixed[name] = true
			}
			company[name], known = cell, known || name != cell && f.frame.names(identity(name))
		}
	}
	if known || f.frame == nil && 2*len(mixed) > len(company) {
		return namesOf
	}
	return func(cell string) []string { return []string{cell} }
}

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}
