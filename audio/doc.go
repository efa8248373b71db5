// Package audio plays WAV, MP3, FLAC, Ogg Vorbis and Ogg Opus files from a game's assets.
//
//	app.Use(audio.Plugin)
//
// By task:
//
//   - Play a sound once: [Play], or [PlayAt] a place
//   - Attach one to an entity, with live pitch and Doppler: [Source]
//   - Play music: [PlayMusic]
//   - Set volumes: [SetVolume], [Group], [Duck]
//   - Make a place echo: [ReverbZone]
//   - Choose where the ears are: [Listener]
//   - Decode ahead of time: [Load]
//
// Sound is presentation: play it from update, on events that ticks send. Headless
// nothing plays, and with no sound device a game runs silent and says so once.
package audio
