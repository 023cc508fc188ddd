using IndexSim.Core;

namespace IndexSim.Devices.Flash;

/// <summary>The speeds inside a drive, derived from its datasheet. None of them shrinks in a miniature.</summary>
internal sealed class FlashTiming
{
    /// <summary>What a die programs at once: a 16 KiB page on each of four planes, as in 3D TLC.</summary>
    public const int ProgramUnit = 64 * Size.KiB;

    /// <summary>Program units in a die's real erase block of 24 MB (ISSCC papers on 3D TLC, 2018 to 2021).</summary>
    public const int ProgramsPerErase = 24 * Size.MB / ProgramUnit;

    /// <summary>The write buffer, in program units for each die. Assumed.</summary>
    public const int BufferDepth = 4;

    // A die senses a whole 16 KiB page at least.
    private const int NandPage = 16 * Size.KiB;

    private readonly double _readNanosecondsPerByte;
    private readonly double _writeNanosecondsPerByte;

    private FlashTiming(FlashSettings settings, int dies)
    {
        Datasheet sheet = Datasheet.Of(settings);
        bool isNand = settings.Media == FlashMedia.Nand;
        Dies = dies;
        _readNanosecondsPerByte = 1e9 / sheet.ReadRate;
        _writeNanosecondsPerByte = 1e9 / Math.Max(sheet.ReadRate, sheet.WriteRate);
        ReadCommand = Duration.FromSeconds(1 / sheet.ReadIops);

        // Steady random writes are limited by GC. Otherwise only the controller can be what holds them to their rating.
        bool isLimitedByGc = isNand && !settings.BurstWrites;
        double writeCommandRate = isLimitedByGc ? Math.Max(sheet.ReadIops, 2 * sheet.WriteIops) : sheet.WriteIops;
        WriteCommand = Duration.FromSeconds(1 / writeCommandRate);
        Sense = SenseFor(sheet);
        ReadDelay = sheet.ReadLatency - Sense - ReadCommand - ReadTransfer(Size.Page);
        WriteDelay = sheet.WriteLatency - WriteCommand - WriteTransfer(Size.Page);

        // Half of the dies, sensing this much at once, keep the link busy.
        long bytesPerSense = (long)(2 * sheet.ReadRate * Sense.Seconds / dies);
        ReadUnit = (int)Math.Max(NandPage, Size.RoundUp(bytesPerSense, Size.Page));

        // The erase time is assumed, within the 3.5 to 10 ms usual for 3D TLC. All dies together give the sequential
        // rate.
        Erase = isNand ? Duration.FromMilliseconds(5) : Duration.Zero;
        Program = ProgramAt(settings.SustainedWrite ?? sheet.WriteRate);
        SlcProgram = ProgramAt(sheet.WriteRate);

        (ProgramSlice, EraseSlice) = Slices(settings);
        Duration typicalFlush = settings.PowerLossProtection
            ? Duration.FromMicroseconds(10)
            : Duration.FromMilliseconds(3);
        Flush = settings.FlushLatency ?? typicalFlush;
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
        // A queue of finite depth never quite reaches the limit, so this share of it is assumed to be near enough.
        const double Reached = 0.97;

        // The search gives up at this many dies for each that is busy. The value is assumed.
        const int MostDiesPerBusyDie = 8;

        // Each step adds about 8%, which is assumed to be fine enough.
        const int StepDivisor = 12;

        Datasheet sheet = Datasheet.Of(settings);
        int busy = (int)Math.Ceiling(sheet.ReadIops * SenseFor(sheet).Seconds);
        double goal = Reached * Math.Min(sheet.ReadIops, sheet.ReadRate / Size.Page);
        var timing = new FlashTiming(settings, busy);
        while (timing.Dies < MostDiesPerBusyDie * busy && timing.MeasureReadIops(settings) < goal)
        {
            int step = Math.Max(1, timing.Dies / StepDivisor);
            timing = new FlashTiming(settings, timing.Dies + step);
        }

        return timing;
    }

    public Duration ReadTransfer(int bytes) => new((long)((bytes * _readNanosecondsPerByte) + 0.5));

    public Duration WriteTransfer(int bytes) => new((long)((bytes * _writeNanosecondsPerByte) + 0.5));

    // Reads need no flash map, so the test is run on a drive without one.
    private double MeasureReadIops(FlashSettings settings)
    {
        FlashSettings withoutMap = settings with { Media = FlashMedia.InPlace };
        int depth = settings.TestDepth;
        return ReadTest.Iops(
            context => new FlashDrive(withoutMap, this, context),
            depth,
            requests: (40 * depth) + 4000
        );
    }

    private (Duration Program, Duration Erase) Slices(FlashSettings settings)
    {
        if (settings.Media != FlashMedia.Nand)
        {
            return (Sense, Sense);
        }

        if (settings.Suspend)
        {
            // These are judged from the read tails of a Samsung PM9A3 in Haas et al., "SSD-iq".
            return (Duration.FromMicroseconds(150), Duration.FromMicroseconds(400));
        }

        return (Program, Erase);
    }

    private Duration ProgramAt(double rate)
    {
        Duration withErase = Duration.FromSeconds((double)Dies * ProgramUnit / rate);
        return withErase - Duration.Min(Erase / ProgramsPerErase, withErase / 2);
    }

    // Assumed: sensing takes three quarters of a random read, and the controller and link the rest.
    private static Duration SenseFor(Datasheet sheet) => sheet.ReadLatency * 0.75;
}
