using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>The speeds inside a drive, derived from its datasheet. None of them shrinks in a miniature.</summary>
internal sealed record FlashTiming
{
    /// <summary>What a die programs at once: a 16 KiB page on each of four planes, as in 3D TLC.</summary>
    public const int ProgramUnit = 64 * Size.KiB;

    /// <summary>Program units in a die's real erase block of 24 MB (ISSCC papers on 3D TLC, 2018 to 2021).</summary>
    public const int ProgramsPerErase = 24 * Size.MB / ProgramUnit;

    /// <summary>The write buffer, in program units for each die. Assumed.</summary>
    public const int BufferDepth = 4;

    /// <summary>Assumed, within the 3.5 to 10 ms usual for 3D TLC.</summary>
    public static readonly Duration Erase = Duration.FromMilliseconds(5);

    /// <summary>The longest parts of a program and an erase that a read cannot suspend, judged from a Samsung PM9A3's tails in Haas et al.</summary>
    public static readonly Duration ProgramSlice = Duration.FromMicroseconds(150), EraseSlice = Duration.FromMicroseconds(400);

    /// <summary>With power-loss protection; measured drives take 2 to 60 us.</summary>
    public static readonly Duration Flush = Duration.FromMicroseconds(10);

    public FlashTiming(FlashSettings settings)
    {
        NanosecondsPerByte = 1e9 / settings.SequentialRead;
        Command = Duration.FromSeconds(1 / Math.Max(settings.RandomReadIops, settings.RandomWriteIops));

        // Assumed: sensing takes three quarters of a random read, and the controller and link the rest.
        Sense = settings.ReadLatency * 0.75;
        Duration overhead = Command + Transfer(Size.Page);
        ReadDelay = Duration.Max(settings.ReadLatency - Sense - overhead, Duration.Zero);
        WriteDelay = Duration.Max(settings.WriteLatency - overhead, Duration.Zero);

        // Random reads collide, so it takes more dies than are busy on average. With n requests at large, each die's queue is
        // about (n - 1) / dies of the way to costing half a read more, which Little's law turns into this count.
        double busy = settings.RandomReadIops * Sense.Seconds;
        double slack = Math.Max(1, settings.QueueDepth - (settings.RandomReadIops * settings.ReadLatency.Seconds));
        Dies = (int)Math.Ceiling(busy * (1 + (busy / (2 * slack))));
        ReadUnit = (int)Math.Max(16 * Size.KiB, Size.RoundUp((long)(2 * settings.SequentialRead * Sense.Seconds / Dies), Size.Page));

        Duration unitWithErase = Duration.FromSeconds((double)Dies * ProgramUnit / settings.SequentialWrite);
        Program = unitWithErase - Duration.Min(Erase / ProgramsPerErase, unitWithErase / 2);
    }

    public int Dies { get; }

    /// <summary>What a die senses at once: a 16 KiB page, or more if it takes several planes to keep the link busy.</summary>
    public int ReadUnit { get; }

    public double NanosecondsPerByte { get; }

    /// <summary>The controller's time for each command, which caps IOPS.</summary>
    public Duration Command { get; }

    public Duration Sense { get; }

    public Duration Program { get; }

    /// <summary>Firmware time that delays a request without occupying anything.</summary>
    public Duration ReadDelay { get; }

    public Duration WriteDelay { get; }

    public Duration Transfer(int bytes) => new((long)((bytes * NanosecondsPerByte) + 0.5));
}
