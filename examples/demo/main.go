// Command demo runs the service beside an in-process broker, skewed traffic and three consumers of unequal speed.
// The slowest falls behind until someone approves the proposed plan on the review page. It leaves nothing behind.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"planner/api"
	"planner/client"
	"planner/internal/kafka"
	"planner/internal/postgres"
	"planner/internal/server"
	"planner/internal/service"
)

func main() {
	port := flag.Int("port", 8080, "the port on 127.0.0.1 to serve on; 0 takes a free one")
	flag.Parse()
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	if err := run(ctx, *port); err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, port int) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fmt.Errorf("%w; choose another port with -port", err)
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "planner-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	broker, err := startBroker()
	if err != nil {
		return err
	}
	defer broker.Close()

	fmt.Println("Starting a broker, the service and three consumers…")
	tasks, ctx := errgroup.WithContext(ctx)
	d := &demo{broker: broker, service: &client.Client{URL: "http://" + listener.Addr().String()}, tasks: tasks}
	tasks.Go(func() error {
		return server.Run(ctx, listener, server.Options{
			BuiltIn: postgres.Options{DataDir: dir, BinDir: os.Getenv("PLANNER_POSTGRES_BIN"), Settings: []string{"fsync=off"}},
			Sources: service.Sources{Clusters: map[string]kafka.Config{service.DefaultCluster: {Brokers: broker.ListenAddrs()}}},
			API:     api.Options{Log: warnings}, WatchInterval: time.Second,
			Ready: func() { tasks.Go(func() error { return d.play(ctx) }) },
		})
	})
	return tasks.Wait()
}

// warnings keeps the terminal for the story.
var warnings = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
