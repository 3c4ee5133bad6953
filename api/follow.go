package api

func (s *server) followRoutes() {}
