package main

type watchCommands struct{}
