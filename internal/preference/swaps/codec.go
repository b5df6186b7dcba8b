package swaps

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"elicit/model"
)

// Format is the version of the stored data that this release writes. Format 1 has no survey, and no reading.
const Format = 2

// A header is the first line of stored data. The rows follow it as one stream of bits, lowest first:
// each value in the fewest bits that hold all its attribute's values, then the rating, then the line.
// An option of a survey may also have one value more, for a missing cell, and ends with its task, person and label.
type header struct {
	Format     int              `json:"format"`
	Rated      bool             `json:"rated"`
	Attributes model.Attributes `json:"attributes"`
	Rows       int              `json:"rows"`
	Incomplete int              `json:"incomplete"`
	RatingBits int              `json:"rating_bits"`
	LineBits   int              `json:"line_bits"`

	Reading Reading `json:"reading,omitzero"`
	// Survey has the bits of an option's task, person and label.
	Survey []int    `json:"survey,omitempty"`
	People []string `json:"people,omitempty"`
	Labels []string `json:"labels,omitempty"`
}

// numbers lists the columns that follow the values in a row, and their sizes in bits.
func (h header) numbers(d *Data) (columns []*[]int32, widths []int) {
	if columns, widths = []*[]int32{&d.lines}, []int{h.LineBits}; h.Rated || h.Survey != nil {
		columns, widths = []*[]int32{&d.ratings, &d.lines}, []int{h.RatingBits, h.LineBits}
	}
	if h.Survey != nil {
		columns, widths = append(columns, &d.tasks, &d.people, &d.labels), append(widths, h.Survey...)
	}
	return columns, widths
}

// widths returns the size in bits of each value in a row.
func (h header) widths() []int {
	var widths []int
	for _, a := range h.Attributes {
		widths = append(widths, max(1, bits.Len(uint(len(a.Values)+min(1, len(h.Survey))-1))))
	}
	if h.Rated || h.Survey != nil {
		return widths
	}
	return slices.Repeat(widths, 2)
}

// Encode returns the data as a log stores it.
func (d *Data) Encode() []byte {
	h := header{Format, d.Rated, d.Attributes, d.Rows(), d.Incomplete, widest(d.ratings), widest(d.lines), d.Reading, nil, d.People, d.Labels}
	if d.Survey() {
		h.Survey = []int{widest(d.tasks), widest(d.people), widest(d.labels)}
	}
	numbers, numberBits := h.numbers(d)
	line, _ := json.Marshal(h) // Strings and numbers always marshal.
	widths := h.widths()
	// A multiple of eight rows ends on a byte, so the blocks can be packed apart.
	const blockRows = 1 << 14
	blocks := Parallel((d.Rows()+blockRows-1)/blockRows, func(block int) []byte {
		var stream bitStream
		for row := block * blockRows; row < min(d.Rows(), (block+1)*blockRows); row++ {
			for i, value := range d.cells[row*len(widths):][:len(widths)] {
				stream.write(int32(value), widths[i])
			}
			for i, column := range numbers {
				stream.write((*column)[row], numberBits[i])
			}
		}
		stream.write(0, 7)
		return stream.bytes
	})
	stored := slices.Concat(slices.Insert(blocks, 0, append(line, '\n'))...)
	_, _ = share(stored, func([]byte) (*Data, error) { return d, nil }) // It fails only as its reader does.
	return stored
}

func widest(numbers []int32) int {
	var all int32
	for _, n := range numbers {
		all |= n
	}
	return bits.Len32(uint32(all))
}

func decode(stored []byte) (*Data, error) {
	line, body, _ := bytes.Cut(stored, []byte{'\n'})
	var h header
	if err := json.Unmarshal(line, &h); err != nil {
		return nil, fmt.Errorf("the stored table has no valid header: %w", err)
	}
	if err := h.check(len(body)); err != nil {
		return nil, err
	}
	stream, widths := bitStream{bytes: body}, h.widths()
	d := &Data{Attributes: h.Attributes, Rated: h.Rated, Incomplete: h.Incomplete, Reading: h.Reading, People: h.People, Labels: h.Labels}
	d.cells = make([]uint16, 0, h.Rows*len(widths))
	numbers, numberBits := h.numbers(d)
	columns, missing := slices.Repeat(h.Attributes, 2), min(1, len(h.Survey))
	for row := range h.Rows {
		for i, width := range widths {
			value := stream.read(width)
			if int(value) >= len(columns[i].Values)+missing {
				return nil, fmt.Errorf("row %d of the stored table has no valid %q", row+1, columns[i].Name)
			}
			d.cells = append(d.cells, uint16(value))
		}
		for i, column := range numbers {
			*column = append(*column, stream.read(numberBits[i]))
		}
	}
	if d.Survey() {
		if int(slices.Max(d.people)) >= max(1, len(d.People)) || int(slices.Max(d.labels)) >= max(1, len(d.Labels)) {
			return nil, errors.New("the stored table has a person or a label with no name")
		}
		return d, nil
	}
	if !h.Rated {
		d.indexPairs()
		return d, nil
	}
	for row := int32(1); int(row) < h.Rows; row++ {
		if cmp.Or(slices.Compare(d.Outcome(row-1), d.Outcome(row)), cmp.Compare(d.ratings[row-1], d.ratings[row])) > 0 {
			return nil, errors.New("the rows of the stored table are out of order")
		}
	}
	if err := d.indexRated(); err != nil {
		return nil, err
	}
	return d, nil
}

func (h header) check(bodySize int) error {
	if h.Format < 1 || h.Format > Format {
		return fmt.Errorf("the stored table has format %d, and this release reads up to format %d", h.Format, Format)
	}
	if err := CheckLimits(h.Attributes); err != nil {
		return err
	}
	if err := h.Attributes.Validate(); err != nil {
		return err
	}
	if err := Rankable(h.Attributes); h.Rated && err != nil {
		return err
	}
	if h.Survey != nil && (h.Rated || len(h.Survey) != 3 || h.Rows < 1) || h.Survey == nil && len(h.People)+len(h.Labels) > 0 {
		return errors.New("the stored table is in part a survey")
	}
	_, numberBits := h.numbers(&Data{})
	rowBits := 0
	for _, width := range append(h.widths(), numberBits...) {
		rowBits += width
	}
	if min(h.Rows, h.Incomplete, slices.Min(numberBits)) < 0 || h.Rows > MaxRows || slices.Max(numberBits) > 31 || bodySize != (h.Rows*rowBits+7)/8 {
		return errors.New("the stored table does not have the size that its header states")
	}
	return nil
}

// A bitStream is either written or read.
type bitStream struct {
	bytes   []byte
	pending uint64
	count   int
}

func (s *bitStream) write(value int32, width int) {
	s.pending |= uint64(value) << s.count
	for s.count += width; s.count >= 8; s.count -= 8 {
		s.bytes, s.pending = append(s.bytes, byte(s.pending)), s.pending>>8
	}
}

func (s *bitStream) read(width int) int32 {
	for ; s.count < width; s.count += 8 {
		s.pending, s.bytes = s.pending|uint64(s.bytes[0])<<s.count, s.bytes[1:]
	}
	value := s.pending & (1<<width - 1)
	s.pending, s.count = s.pending>>width, s.count-width
	return int32(value)
}
