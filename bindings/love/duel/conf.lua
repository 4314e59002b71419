function love.conf(t)
  t.version = "11.4"
  t.window.title = "molen duel"
  t.window.width, t.window.height = 960, 760
  t.window.minwidth, t.window.minheight = 640, 480
  t.window.resizable = true
  t.window.msaa = 4
  t.modules.audio, t.modules.sound, t.modules.physics, t.modules.video = false, false, false, false
end
