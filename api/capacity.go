package api

func (s *server) capacityRoutes() {}
