using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>The speeds inside a drive, derived from its datasheet. None of them shrinks in a miniature.</summary>
internal sealed class FlashTiming
{
    /// <summary>What a die programs at once: a 16 KiB page on each of four planes, as in 3D TLC.</summary>
    public const int ProgramUnit = 64 * Size.KiB;

    /// <summary>Program units in a die's real erase block of 24 MB (ISSCC papers on 3D TLC, 2018 to 2021).</summary>
    public const int ProgramsPerErase = 24 * Size.MB / ProgramUnit;

    /// <summary>The write buffer, in program units for each die. Assumed.</summary>
    public const int BufferDepth = 4;

    private readonly double _readByte;
    private readonly double _writeByte;

    private FlashTiming(FlashSettings settings, int dies)
    {
        Datasheet sheet = Datasheet.Of(settings);
        bool isNand = settings.Media == FlashMedia.Nand;
        Dies = dies;
        _readByte = 1e9 / sheet.ReadRate;
        _writeByte = 1e9 / Math.Max(sheet.ReadRate, sheet.WriteRate);
        ReadCommand = Duration.FromSeconds(1 / sheet.ReadIops);

        // Steady random writes are limited by GC. Otherwise only the controller can be what holds them to their rating.
        WriteCommand = Duration.FromSeconds(
            1 / (settings.BurstWrites || !isNand ? sheet.WriteIops : Math.Max(sheet.ReadIops, 2 * sheet.WriteIops))
        );
        Sense = SenseFor(sheet);
        ReadDelay = sheet.ReadLatency - Sense - ReadCommand - ReadTransfer(Size.Page);
        WriteDelay = sheet.WriteLatency - WriteCommand - WriteTransfer(Size.Page);
        ReadUnit = (int)
            Math.Max(16 * Size.KiB, Size.RoundUp((long)(2 * sheet.ReadRate * Sense.Seconds / dies), Size.Page));

        // The erase time is assumed, within the 3.5 to 10 ms usual for 3D TLC. All dies together give the sequential
        // rate.
        Erase = isNand ? Duration.FromMilliseconds(5) : Duration.Zero;
        Program = ProgramAt(settings.SustainedWrite ?? sheet.WriteRate);
        SlcProgram = ProgramAt(sheet.WriteRate);

        // With suspend, the slices are judged from the read tails of a Samsung PM9A3 in Haas et al., "SSD-iq".
        (ProgramSlice, EraseSlice) =
            !isNand ? (Sense, Sense)
            : settings.Suspend ? (Duration.FromMicroseconds(150), Duration.FromMicroseconds(400))
            : (Program, Erase);
        Flush = settings.FlushLatency
            ?? (settings.PowerLossProtection ? Duration.FromMicroseconds(10) : Duration.FromMilliseconds(3));
    }

    public int Dies { get; }

    /// <summary>
    /// What a die senses at once: a 16 KiB page, or more if it takes several planes to keep the link busy.
    /// </summary>
    public int ReadUnit { get; }

    /// <summary>The controller's time for each command, which caps IOPS.</summary>
    public Duration ReadCommand { get; }

    public Duration WriteCommand { get; }

    public Duration Sense { get; }

    public Duration Program { get; }

    public Duration SlcProgram { get; }

    public Duration Erase { get; }

    /// <summary>The longest part of a program that a read cannot interrupt.</summary>
    public Duration ProgramSlice { get; }

    public Duration EraseSlice { get; }

    public Duration Flush { get; }

    /// <summary>
    /// What is left of the rated latency. It occupies nothing, and is negative where the stages overlap.
    /// </summary>
    public Duration ReadDelay { get; }

    public Duration WriteDelay { get; }

    /// <summary>
    /// Random reads collide, so it takes more dies than are busy on average. Dies are added until the model reaches its
    /// rating.
    /// </summary>
    public static FlashTiming Calibrated(FlashSettings settings)
    {
        const double Reached = 0.97;
        Datasheet sheet = Datasheet.Of(settings);
        int busy = (int)Math.Ceiling(sheet.ReadIops * SenseFor(sheet).Seconds);
        int depth = settings.TestDepth;
        double goal = Reached * Math.Min(sheet.ReadIops, sheet.ReadRate / Size.Page);
        var timing = new FlashTiming(settings, busy);
        while (
            timing.Dies < 8 * busy
            && ReadTest.Iops(
                context => new FlashDrive(settings with { Media = FlashMedia.InPlace }, timing, context),
                depth,
                (40 * depth) + 4000
            ) < goal
        )
        {
            timing = new FlashTiming(settings, timing.Dies + Math.Max(1, timing.Dies / 12));
        }

        return timing;
    }

    public Duration ReadTransfer(int bytes) => new((long)((bytes * _readByte) + 0.5));

    public Duration WriteTransfer(int bytes) => new((long)((bytes * _writeByte) + 0.5));

    private Duration ProgramAt(double rate)
    {
        Duration withErase = Duration.FromSeconds((double)Dies * ProgramUnit / rate);
        return withErase - Duration.Min(Erase / ProgramsPerErase, withErase / 2);
    }

    // Assumed: sensing takes three quarters of a random read, and the controller and link the rest.
    private static Duration SenseFor(Datasheet sheet) => sheet.ReadLatency * 0.75;
}
