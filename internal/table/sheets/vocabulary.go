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
	personWords = strings.Fields(`nurse staff employee person people who worker member crew doctor agent colleague assigned assignee
		mitarbeiter mitarbeiterin pflegekraft infirmier infirmière empleado medewerker`)
	rowNouns   = strings.Fields("nurse employee worker crew doctor agent shift machine line product period room")
	dayWords   = strings.Fields("day date datum")
	shiftWords = strings.Fields("shift duty schicht dienst poste turno")
	shiftNames = strings.Fields("early late night morning afternoon evening früh spät nacht matin soir nuit call backup")
	asideWords = strings.Fields(`total totals sum count cover key code codes legend note notes comment comments remark remarks week wk kw
		required needed summe gesamt legende légende bemerkung bemerkungen`)
	sideSheets  = strings.Fields("request availability template summary wünsche vorlage")
	endWords    = strings.Fields("to until last end finish out through bis ende")
	qualifiers  = strings.Fields("name full type code id no number day date time start of on to shift work rostered planned scheduled")
	periodWords = strings.Fields("week wk kw date period roster rota id no row solution")
	offWords    = strings.Fields("off rest free frei repos libre vrij do d/o rd rh - – — / .")
	leaveWords  = strings.Fields(`leave al a/l annual holiday holidays vacation pto sick sickness s/l maternity absent away
		urlaub krank ca congé congés maladie vacaciones ferie verlof ziek`)
	switchWords = strings.Fields("yes no y true false with without on off 0 1")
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

// says reports whether a heading has one of some words and adds nothing to it, as "Shift type" does and "Heavy duty" does not.
func says(heading string, words []string) bool {
	return axes.Mentions(heading, words...) && !slices.ContainsFunc(table.Words(heading), func(word string) bool {
		return !axes.Mentions(word, words...) && !axes.Mentions(word, qualifiers...) && !table.IsNumber(word)
	})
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
	return slices.Contains(offWords, strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(cell), "day "), " day"))
}

func isSwitch(cell string) bool { return slices.Contains(switchWords, strings.ToLower(cell)) }

func isWork(cell string) bool { return cell != "" && cell != "0" && !isOff(cell) }

// isAside reports whether a name is that of a total, a key or a note. "Key, Ann" is a person's.
func isAside(name string) bool {
	words := table.Words(text.Fold(name))
	return len(words) > 0 && slices.Contains(asideWords, words[0]) && !strings.Contains(name, ",")
}

func isLeave(cell string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(cell)), func(word string) bool { return slices.Contains(leaveWords, word) })
}

// identity is the same for spellings of one name or value.
func identity(name string) string { return text.Fold(table.Unpunctuated(name)) }

func distinct(cells []string) int { return len(slices.Compact(slices.Sorted(slices.Values(cells)))) }

// repeat reports whether cells come again and again, as shifts and names do and remarks do not.
func repeat(cells []string) bool { return len(cells) > 2 && 2*distinct(cells) <= len(cells) }

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}
