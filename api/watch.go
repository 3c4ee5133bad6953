package api

func (s *server) watchRoutes() {}
