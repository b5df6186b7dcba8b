// Package filestore is all that Elicit knows of nats-server's private files. The server documents none of it,
// so this package's test runs the real server, and fails when an upgrade moves the layout.
package filestore

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/minio/highwayhash"

	"elicit/internal/private"
)

// A Stream is the files of one stream, while no server has them open.
type Stream struct {
	// Store is the server's store folder.
	Store, Account, Name string
	// Uncut is a folder for blocks as they were before the server cut them short.
	Uncut string
}

// blocks is where the messages are, in files numbered in the order written.
func (s Stream) blocks() string {
	return filepath.Join(s.Store, "jetstream", s.Account, "streams", s.Name, "msgs")
}

func (s Stream) index() string { return filepath.Join(s.blocks(), "index.db") }

// Scan passes all the bytes that were ever stored and are still there to each, sound or not, in the order written.
// Among them, messages' headers and payloads stand as they were published.
func (s Stream) Scan(each func([]byte)) error {
	numbers, err := blockNumbers(s.blocks(), s.Uncut)
	if err != nil {
		return err
	}
	for _, n := range numbers {
		before, err1 := os.ReadFile(filepath.Join(s.Uncut, blockName(n)))
		now, err2 := os.ReadFile(filepath.Join(s.blocks(), blockName(n)))
		if err := errors.Join(unlessAbsent(err1), unlessAbsent(err2)); err != nil {
			return err
		}
		// A block that was cut may have been written to since.
		shared := 0
		for shared < min(len(before), len(now)) && before[shared] == now[shared] {
			shared++
		}
		each(before)
		each(now[shared:])
	}
	return nil
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func blockName(number int) string { return strconv.Itoa(number) + ".blk" }

// blockNumbers lists the blocks in any of the folders, in order.
func blockNumbers(dirs ...string) ([]int, error) {
	var numbers []int
	for _, dir := range dirs {
		files, err := os.ReadDir(dir)
		if unlessAbsent(err) != nil {
			return nil, err
		}
		for _, file := range files {
			if n, err := strconv.Atoi(strings.TrimSuffix(file.Name(), ".blk")); err == nil {
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}

// recentBlocks is how many blocks, of at most 8 MB each, are checked at every start.
const recentBlocks = 4

// Guard checks the store before a server opens it, which mishandles a bad block in two ways.
// Without a valid index it cuts the block at its first bad byte, and destroys the sound messages that follow.
// With one it trusts the block, and a wrong sequence number has it allocate memory without end.
// So a bad block is copied for Scan, and the index is removed.
func (s Stream) Guard(logger *slog.Logger) error {
	numbers, err := blockNumbers(s.blocks())
	if err != nil {
		return err
	}
	if s.stoppedCleanly(numbers) {
		numbers = numbers[max(0, len(numbers)-recentBlocks):]
	}
	var block bytes.Buffer
	for _, n := range numbers {
		if err := readInto(&block, filepath.Join(s.blocks(), blockName(n))); err != nil {
			return err
		}
		if s.soundBlock(n, block.Bytes()) {
			continue
		}
		if err := unlessAbsent(os.Remove(s.index())); err != nil {
			return err
		}
		if err := s.keepUncut(n, block.Bytes()); err != nil {
			// A full disk leaves a torn block, and must not lock its owner out.
			logger.Warn("could not keep a copy of a damaged block", "error", err)
		}
	}
	return nil
}

// stoppedCleanly reports whether the index, which a server writes as it stops, is no older than any block.
func (s Stream) stoppedCleanly(numbers []int) bool {
	index, err := os.Stat(s.index())
	return err == nil && !slices.ContainsFunc(numbers, func(n int) bool {
		block, err := os.Stat(filepath.Join(s.blocks(), blockName(n)))
		return err != nil || block.ModTime().After(index.ModTime())
	})
}

// soundBlock checks every record's checksum. In little-endian order, a record is:
//
//	length:4 sequence:8 time:8 subjectLength:2 subject [headerLength:4 header] payload checksum:8
func (s Stream) soundBlock(number int, block []byte) bool {
	const fixed, checksum, hasHeader = 22, 8, 1 << 31
	key := sha256.Sum256(fmt.Appendf(nil, "%s-%d", s.Name, number))
	digest, _ := highwayhash.New64(key[:]) // Only a key of another size is refused.
	for len(block) >= fixed {
		length := binary.LittleEndian.Uint32(block)
		end := int(length&^hasHeader) - checksum
		subjectEnd := fixed + int(binary.LittleEndian.Uint16(block[20:]))
		rest := subjectEnd
		if length&hasHeader != 0 {
			rest += 4
		}
		if end < rest || end+checksum > len(block) {
			return false
		}
		digest.Reset()
		digest.Write(block[4:20])
		digest.Write(block[fixed:subjectEnd])
		digest.Write(block[rest:end])
		if digest.Sum64() != binary.LittleEndian.Uint64(block[end:]) {
			return false
		}
		block = block[end+checksum:]
	}
	return len(block) == 0
}

func (s Stream) keepUncut(number int, block []byte) error {
	path := filepath.Join(s.Uncut, blockName(number))
	if earlier, err := os.Stat(path); err == nil && earlier.Size() >= int64(len(block)) {
		return nil
	}
	if err := private.MkdirAll(s.Uncut); err != nil {
		return err
	}
	if err := private.WriteFile(path, block); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// readInto reuses one buffer, since fresh memory costs more than the reading.
func readInto(buffer *bytes.Buffer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	buffer.Reset()
	buffer.Grow(int(info.Size()) + bytes.MinRead)
	_, err = buffer.ReadFrom(file)
	return err
}
