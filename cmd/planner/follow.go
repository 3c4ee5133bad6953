package main

type followCommands struct{}
