// Package planner is the vocabulary of partition planning. It does no I/O and reads no clock.
//
// A [Scenario] describes a consumer group. [Compile] validates it and turns it into a [Model],
// in which partitions and members are indices. An assignor turns a Model into an [Outcome], and
// [Model.Score] turns any Outcome into a [Result]. Package simulate joins these steps in one call.
//
// Bad input is always an [Invalid] error, which lists each bad field by its path. Drift, skew and
// broken rules are not errors: they are a result's [Finding] values.
package planner
