package main

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"

	"planner/conformance/rig"
)

// lists times a page of 50 from each list: with 100 groups, topics and plans, and then with 10,000 groups and topics and 100,000 plans.
func lists(service *rig.Planner) {
	ctx := context.Background()
	first := store(service, "g", scenario(1, 12, 3, true))
	db := must(pgx.Connect(ctx, "postgres:///postgres?user=planner&host="+url.QueryEscape(filepath.Join(service.DataDir, "socket"))))
	defer db.Close(ctx)
	// Copies of what the service stored, which is far quicker than asking it 100,000 times.
	copyConfigs := func(from, to int) {
		for table, name := range map[string]string{"groups": "g", "topics": "topic-0"} {
			must(db.Exec(ctx, `INSERT INTO `+table+` SELECT cluster, name || '-' || n, revision, config, updated_at
				FROM `+table+`, generate_series($1::int, $2::int) n WHERE name = $3`, from, to, name))
		}
	}
	copyPlans := func(groups string, from, to int) {
		must(db.Exec(ctx, `INSERT INTO plans SELECT p.cluster, g.name, n, 'rejected', author, note, created_at, decided_by, decided_at, replaces,
				fingerprint, strategy, certainty, summary, bytes, computation
			FROM plans p, groups g, generate_series($1::int, $2::int) n WHERE p.group_name = 'g' AND p.version = 1 AND g.name LIKE $3`, from, to, groups))
		must(db.Exec(ctx, `VACUUM ANALYZE`))
	}
	const cluster = "/v1/clusters/default"
	paths := []string{
		cluster + "/groups?limit=50", cluster + "/groups?limit=50&after=g-3", cluster + "/topics?limit=50",
		cluster + "/status?limit=50", first + "/plans?limit=50", "/",
	}
	timeAll := func() (times []time.Duration) {
		for _, path := range paths {
			times = append(times, timeCall(service, "GET "+path, ""))
		}
		return times
	}
	copyConfigs(1, 99)
	copyPlans("g", 2, 100)
	few := timeAll()
	copyConfigs(100, 9999)
	copyPlans("g-%", 1, 9)
	copyPlans("g", 101, 10_009)
	var plans int
	must(0, db.QueryRow(ctx, `SELECT count(*) FROM plans`).Scan(&plans))
	fmt.Printf("  with %d plans ÷ with 100\n", plans)
	for i, many := range timeAll() {
		atMost(paths[i], many, few[i], 2)
	}
}
