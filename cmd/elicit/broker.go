package main

import (
	"context"

	"github.com/spf13/pflag"

	"elicit/config"
	"elicit/coordinator"
	"elicit/internal/broker"
)

func addBrokerFlags(flags *pflag.FlagSet, options *broker.Options) {
	flags.StringVar(&options.Data, "data", config.DefaultData(), "keep sessions in `DIR`")
	flags.StringVar(&options.URL, "nats", "", "use the broker at `URL`, not an embedded one")
	flags.StringVar(&options.Credentials, "credentials", "", "prove to the broker who you are with `FILE`")
}

// connect opens the broker that the settings name. The caller closes it.
func (a *app) connect(ctx context.Context) (*broker.Conn, error) {
	// A folder named on the command line overrides a broker named in the settings.
	if a.origins["data"] == config.CommandLine && a.origins["nats"] < config.CommandLine {
		a.broker.URL = ""
	}
	return broker.Open(ctx, a.broker)
}

// coordinate connects to the broker, and runs do with a coordinator on it.
func (a *app) coordinate(ctx context.Context, options coordinator.Options, do func(*coordinator.Coordinator) error) error {
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	c := coordinator.New(conn, options)
	defer c.Close()
	return do(c)
}
