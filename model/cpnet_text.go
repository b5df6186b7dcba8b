package model

import (
	"fmt"
	"hash/crc32"
	"io"
	"regexp"
	"strings"

	"elicit/internal/fault"
)

// Rules in words leave out the strengths, and some of what is known between values that are no neighbours. So a net's text
// ends in a line that has the whole net, with a checksum of the words that shows whether it still says what they do.
const exactLine = "# Elicit reads this line, and the words above it must stay as they are (%08x): "

var exactPattern = regexp.MustCompile(`(?m)# Elicit reads this line, .*?\): (<.*)$`)

// WriteText writes a net in these words, so that ParseCPNet can read it back.
func (n *CPNet) WriteText(w io.Writer, words string) error {
	var exact strings.Builder
	_ = n.WriteXML(&exact) // A Builder does not fail.
	_, err := fmt.Fprintf(w, "%s"+exactLine+"%s\n", words, checksum(words), strings.ReplaceAll(exact.String(), "\n", ""))
	return err
}

// checksum passes over stamps and spacing.
func checksum(words string) (sum uint32) {
	for line := range strings.Lines(words) {
		if !strings.HasPrefix(line, "# Elicit ") {
			sum = crc32.Update(sum, crc32.IEEETable, []byte(strings.Join(strings.Fields(line), " ")))
		}
	}
	return sum
}

// xmlOf returns the XML in a net's text, or any other document as it is.
func xmlOf(file, document string) (string, error) {
	match := exactPattern.FindStringSubmatch(document)
	if match == nil {
		return document, nil
	}
	if !strings.HasPrefix(match[0], fmt.Sprintf(exactLine, checksum(document))) {
		return "", fault.Inputf("the net's text was changed after it was written, and the changes would be lost").At(file, 0).
			WithHint("write the net with `elicit replay SESSION --out NET.xml`, and change that")
	}
	return match[1], nil
}
