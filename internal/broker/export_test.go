package broker

import "log/slog"

func GuardBlocks(data string) error { return folder(data).guardBlocks(slog.Default()) }
