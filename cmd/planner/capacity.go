package main

type capacityCommands struct{}
