package broker

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/minio/highwayhash"

	"elicit/events/journal"
)

// blocks is where nats-server keeps the log's messages, in files numbered in the order written.
func (f folder) blocks() string {
	return filepath.Join(f.store(), "jetstream", logAccount, "streams", journal.Stream, "msgs")
}

func (f folder) index() string { return filepath.Join(f.blocks(), "index.db") }

// uncut holds blocks as they were before the server cut them short.
func (f folder) uncut() string { return f.path("uncut") }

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

// guardBlocks checks the store before a server opens it, which mishandles a bad block in two ways.
// Without a valid index it cuts the block at its first bad byte, and destroys the sound messages that follow.
// With one it trusts the block, and a wrong sequence number has it allocate memory without end.
// So a bad block is copied for Recover, and the index is removed.
func (f folder) guardBlocks(logger *slog.Logger) error {
	numbers, err := blockNumbers(f.blocks())
	if err != nil {
		return err
	}
	if f.stoppedCleanly(numbers) {
		numbers = numbers[max(0, len(numbers)-recentBlocks):]
	}
	var block bytes.Buffer
	for _, n := range numbers {
		if err := readInto(&block, filepath.Join(f.blocks(), blockName(n))); err != nil {
			return err
		}
		if soundBlock(n, block.Bytes()) {
			continue
		}
		if err := unlessAbsent(os.Remove(f.index())); err != nil {
			return err
		}
		if err := f.keepUncut(n, block.Bytes()); err != nil {
			// A full disk leaves a torn block, and must not lock its owner out.
			logger.Warn("could not keep a copy of a damaged block", "error", err)
		}
	}
	return nil
}

// stoppedCleanly reports whether the index, which a server writes as it stops, is no older than any block.
func (f folder) stoppedCleanly(numbers []int) bool {
	index, err := os.Stat(f.index())
	return err == nil && !slices.ContainsFunc(numbers, func(n int) bool {
		block, err := os.Stat(filepath.Join(f.blocks(), blockName(n)))
		return err != nil || block.ModTime().After(index.ModTime())
	})
}

// soundBlock checks every record's checksum. Were nats-server to change this layout,
// starting would only be slower. In little-endian order, a record is:
//
//	length:4 sequence:8 time:8 subjectLength:2 subject [headerLength:4 header] payload checksum:8
func soundBlock(number int, block []byte) bool {
	const fixed, checksum, hasHeader = 22, 8, 1 << 31
	key := sha256.Sum256(fmt.Appendf(nil, "%s-%d", journal.Stream, number))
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

func (f folder) keepUncut(number int, block []byte) error {
	path := filepath.Join(f.uncut(), blockName(number))
	if earlier, err := os.Stat(path); err == nil && earlier.Size() >= int64(len(block)) {
		return nil
	}
	if err := os.MkdirAll(f.uncut(), privateDir); err != nil {
		return err
	}
	if err := os.WriteFile(path, block, privateFile); err != nil {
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
