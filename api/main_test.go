package api_test

import (
	"testing"

	"planner/internal/postgres/postgrestest"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }
