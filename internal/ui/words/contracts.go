package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"elicit/internal/lists"
)

// A statement is one phrase, and the limit that each of its subjects has. It makes one sentence.
type statement struct {
	phrase
	subjects dimension
	// contracts are the subjects that share a limit, most first. Exempt are those that have none, and could break one.
	contracts [][]claim
	exempt    []int
}

// gather joins claims, first over the days and then over their subjects.
func (r *roster) gather(claims []claim) (statements []statement) {
	type key struct {
		phrase
		limit
		subject int
	}
	var standing []claim
	banned := map[int]set{}
	for _, same := range lists.Group(claims, func(c claim) key { return key{c.phrase, c.limit, c.subject} }) {
		c := r.onItsDays(same)
		standing = append(standing, c)
		for i := range r.duties {
			if _, object := r.doing(duty{values: 1 << i}); c.when == "" && c.noun == "" && !c.always && c.before == object {
				banned[c.subject] |= 1 << i
			}
		}
	}
	standing = lists.Map(lists.Group(shortestStretches(standing), func(c claim) key { return key{phrase: c.anywhere(), subject: c.subject} }), joined)
	// A most and a least stay apart: "at most 4; for K, at least 1" would leave it open whether K has both.
	sides := func(c claim) [3]any {
		return [3]any{c.anywhere(), c.least == unlimited.least, c.most == unlimited.most}
	}
	for _, same := range lists.Group(standing, sides) {
		s := statement{phrase: same[0].phrase, subjects: r.people}
		if s.ofDays {
			s.subjects = r.days
		}
		slices.SortFunc(same, func(a, b claim) int { return cmp.Compare(a.subject, b.subject) })
		s.contracts = lists.Group(same, func(c claim) limit { return c.limit })
		slices.SortStableFunc(s.contracts, func(a, b []claim) int { return cmp.Compare(len(b), len(a)) })
		s.exempt = slices.DeleteFunc(without(s.all(), subjectsOf(same)), func(who int) bool {
			return same[0].least == unlimited.least && slices.ContainsFunc(s.needs[:], func(d set) bool { return d != 0 && d&^banned[who] == 0 })
		})
		statements = append(statements, s)
	}
	return statements
}

// anywhere is the phrase whatever its length, which for a run depends on the limit.
func (p phrase) anywhere() phrase {
	p.first, p.last, p.length = 0, 0, 0
	return p
}

func joined(claims []claim) claim {
	all := claims[0]
	all.sources = nil
	for _, c := range claims {
		all.limit, all.sources = all.within(c.limit), append(all.sources, c.sources...)
	}
	return all
}

func subjectsOf(claims []claim) []int {
	return lists.Map(claims, func(c claim) int { return c.subject })
}

// onItsDays joins claims that differ only in their day, and says which days those are.
func (r *roster) onItsDays(claims []claim) claim {
	c := joined(claims)
	days, all := lists.Keys(claims, func(c claim) int { return c.day }), lists.Span(c.first, c.last)
	others, window := without(all, days), " in any "+Count(c.length, r.days.noun)
	on, except := " on ", ", except on "
	if c.length > 1 {
		on, except = ", where the first of these "+plural(r.days.noun)+" falls on ", ", unless the first of these "+plural(r.days.noun)+" falls on "
	}
	switch before := strings.TrimSuffix(strings.TrimSuffix(c.after, window), " in a row"); {
	case len(others) == 0:
	case len(others) < len(days):
		c.when = except + r.days.list(others, all)
	case before != c.after:
		c.after, c.when = before+strings.Replace(window, "any", "the", 1), " from "+r.days.list(days, all)
	default:
		c.when = on + r.days.list(days, all)
	}
	return c
}

// shortestStretches turns bans on stretches of 1 day, 2 days and so on into a least length.
func shortestStretches(claims []claim) []claim {
	type key struct {
		phrase
		subject int
	}
	stretches, claims := lists.Split(claims, func(c claim) bool { return c.stretch })
	slices.SortStableFunc(stretches, func(a, b claim) int { return cmp.Compare(a.most, b.most) })
	least := map[key]int{}
	for _, c := range stretches {
		if k := (key{c.anywhere(), c.subject}); c.when == "" && c.most == max(1, least[k]) {
			least[k] = c.most + 1
			c.limit = limit{least[k], unlimited.most}
		} else {
			c.phrase, c.limit = phrase{verb: c.verb, before: "a stretch of just " + Count(c.most, c.noun) + c.after, when: strings.Replace(c.when, "the first of these "+plural(c.noun)+" falls", "it starts", 1)}, unlimited
		}
		claims = append(claims, c)
	}
	return claims
}

func (s statement) all() []int { return lists.Span(0, len(s.subjects.labels)-1) }

// general reports whether it is clearly shorter to say who is exempt than who is bound.
func (s statement) general() bool {
	const clearly = 2
	return clearly*len(s.exempt) <= len(s.contracts[0]) && len(s.subjects.labels) > 1
}

func (s statement) nobody() string {
	if s.subjects.noun == "" || s.subjects.noun == "person" {
		return "Nobody"
	}
	return "No " + s.subjects.noun
}

func (s statement) but() string {
	if len(s.exempt) == 0 {
		return ""
	}
	return " but " + s.subjects.list(s.exempt, s.all())
}

// amount words a number of the phrase's things.
func (s statement) amount(qualifier, number string) string {
	noun := s.noun
	if number != "1" && noun != " " {
		noun = plural(noun)
	}
	return s.before + qualifier + strings.TrimSpace(number+" "+noun) + s.after
}

func (s statement) rule() Rule {
	main, names := s.contracts[0][0], s.subjects.list(subjectsOf(s.contracts[0]), s.all())
	verb, everyone := s.verb.one, "Each "+s.subjects.noun
	if len(s.contracts[0]) > 1 {
		verb = s.verb.many
	}
	if s.subjects.noun == "" {
		everyone = "Everybody"
	}
	qualifier, number := main.words()
	var parts []string
	switch limits := s.noun != ""; {
	case !limits && !s.always && s.general():
		parts = []string{s.nobody() + s.but(), s.verb.one, s.before}
	case !limits && s.general():
		parts = []string{everyone + s.but(), "always", s.verb.one, s.before}
	case !limits:
		parts = []string{names, pick(s.always, "always", "never"), verb, s.before}
	case s.general() && s.subjects.noun == "" && main.least == unlimited.least:
		parts = []string{s.nobody() + s.but(), s.verb.one, s.amount("more than ", number)}
	case s.general():
		parts = []string{everyone + s.but(), s.verb.one, s.amount(qualifier, number)}
	case len(s.contracts[0]) > 1:
		parts = []string{names, "each", verb, s.amount(qualifier, number)}
	default:
		parts = []string{names, verb, s.amount(qualifier, number)}
	}
	rule := Rule{Text: strings.TrimSpace(strings.Join(parts, " ")) + s.when + s.otherContracts(qualifier)}
	for _, contract := range s.contracts {
		rule.Constraints = append(rule.Constraints, joined(contract).sources...)
	}
	return rule
}

// otherContracts gives a bare number where it is the same kind of limit as the first.
func (s statement) otherContracts(first string) string {
	return strings.Join(lists.Map(s.contracts[1:], func(contract []claim) string {
		qualifier, number := contract[0].words()
		return fmt.Sprintf("; for %s, %s%s", s.subjects.list(subjectsOf(contract), s.all()), strings.TrimPrefix(qualifier, first), number)
	}), "")
}

// sighting names the subjects that kept to the phrase. It says nothing of the others, who may have too.
func (s statement) sighting(r *roster) Sighting {
	subject, everyone := s.nobody()+" "+s.verb.past, len(s.exempt) == 0 && s.general()
	if !everyone {
		subject = s.subjects.list(subjectsOf(s.contracts[0]), s.all()) + " never " + s.verb.past
	}
	if s.noun != "" && s.length == len(r.days.labels) && !strings.Contains(s.after, " in ") {
		s.when = " in a " + Whole(r.Problem)
	}
	qualifier, number := s.contracts[0][0].words()
	beyond := map[string]string{"at most ": "more than ", "at least ": "fewer than "}[qualifier]
	var sighted Sighting
	if strings.TrimSpace(s.noun) != "" {
		sighted.Unit = plural(s.noun) + s.after + pick(s.stretch, " in a row", "") + s.when
	}
	switch {
	case s.noun == "" && !s.always:
		sighted.Seen = strings.TrimSpace(subject+" "+s.before) + s.when
	case beyond == "" || len(s.contracts) > 1:
		sighted.Seen = "This has held so far: " + s.rule().Text
	case s.ofDays && everyone:
		sighted.Seen = "Every " + s.subjects.noun + " " + s.verb.past + " " + s.amount(qualifier, number)
	default:
		sighted.Seen = subject + " " + s.amount(beyond, number) + s.when
	}
	return sighted
}
