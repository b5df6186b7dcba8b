package broker

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"elicit/events/journal"
)

// blocks is where nats-server keeps the log's messages, in files numbered in the order written.
func (f folder) blocks() string {
	return filepath.Join(f.store(), "jetstream", logAccount, "streams", journal.Stream, "msgs")
}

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

// guardBlocks keeps a starting server from destroying what Recover could save. After a crash, the server
// checks every block and cuts it at its first bad byte, with all the sound messages of other sessions that follow.
// So the blocks are copied first; settle, called after the start, keeps the copies of those that shrank.
func (f folder) guardBlocks(logger *slog.Logger) (settle func()) {
	numbers, err := blockNumbers(f.blocks())
	if err != nil || len(numbers) == 0 || f.stoppedCleanly(numbers) {
		return func() {}
	}
	copies := f.path("run", "blocks")
	err = os.MkdirAll(copies, privateDir)
	for i := 0; err == nil && i < len(numbers); i++ {
		err = copyFile(filepath.Join(copies, blockName(numbers[i])), filepath.Join(f.blocks(), blockName(numbers[i])))
	}
	if err != nil {
		_ = os.RemoveAll(copies) // On a full disk, the server needs the room more.
		logger.Warn("starting without a spare copy of the store", "error", err)
		return func() {}
	}
	return func() {
		for _, n := range numbers {
			err = errors.Join(err, f.keepIfCut(copies, blockName(n)))
		}
		if err = errors.Join(err, os.RemoveAll(copies)); err != nil {
			logger.Warn("could not put away the spare copy of the store", "error", err)
		}
	}
}

// stoppedCleanly reports whether the index, which a server writes as it stops, is no older than any block.
func (f folder) stoppedCleanly(numbers []int) bool {
	index, err := os.Stat(filepath.Join(f.blocks(), "index.db"))
	return err == nil && !slices.ContainsFunc(numbers, func(n int) bool {
		block, err := os.Stat(filepath.Join(f.blocks(), blockName(n)))
		return err != nil || block.ModTime().After(index.ModTime())
	})
}

func (f folder) keepIfCut(copies, name string) error {
	before, err := os.Stat(filepath.Join(copies, name))
	if err != nil {
		return err
	}
	if after, err := os.Stat(filepath.Join(f.blocks(), name)); err == nil && after.Size() >= before.Size() {
		return nil
	}
	if err := os.MkdirAll(f.uncut(), privateDir); err != nil {
		return err
	}
	kept := filepath.Join(f.uncut(), name)
	if earlier, err := os.Stat(kept); err == nil && earlier.Size() >= before.Size() {
		return nil
	}
	return os.Rename(filepath.Join(copies, name), kept)
}

func copyFile(to, from string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
