function love.conf(t)
  for module in pairs(t.modules) do
    t.modules[module] = module == "event"
  end
end
