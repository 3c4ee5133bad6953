// Package optimise is the weighted strategy. docs/weighted.md states its goals; this is the map of the code.
//
// [Assign] first turns the model into a problem on whole numbers: bundle.go makes items and their pools, scale.go their
// sizes, and homes.go the price of moving them. Every later step keeps an item in its pool, so subscriptions, routes,
// pins and copartition hold by construction; verify.go checks them once more.
//
// It then makes the fresh plan, which ignores previous owners (fresh.go). greedy.go gives a first plan and bound.go a
// level that no plan goes below. balance.go closes the gap with two searches that answer one question, "is there a plan
// within these limits?": a local search (search.go, with the steps of exchange.go and trade.go) and, for small groups,
// an exact one that also proves its answer (pack.go). hot.go repeats that for the members below a hot partition.
//
// With previous owners, goal.go turns the fresh plan and the tolerance into limits, and hosts.go places the hot items.
// replan.go meets the limits with evict.go and fill.go, and then lowers the moves with the same local search and an exact
// one that knows prices (tree.go).
// Where max_moves is too few for that, budget.go has those two lower the peak instead.
//
// Where all partitions are alike, counts.go gets the exact answer from a minimum-cost flow (flow.go) instead.
//
// Last, polish.go evens out counts and topics, and idle.go places the partitions that have no traffic.
//
// Effort is counted in steps and random numbers have a fixed seed, so the same model always gives the same owners.
package optimise
