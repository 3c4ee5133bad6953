// Package conformance holds the planner's answers against the real Kafka, Flink and client libraries.
// It is a module of its own, so that those libraries stay out of the product's go.mod.
package conformance
