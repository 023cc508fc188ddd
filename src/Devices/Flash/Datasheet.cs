using IndexSim.Core;

namespace IndexSim.Devices.Flash;

/// <summary>The six figures that every flash datasheet has. Rates are bytes a second.</summary>
internal sealed record Datasheet(
    Duration ReadLatency,
    Duration WriteLatency,
    double ReadIops,
    double WriteIops,
    double ReadRate,
    double WriteRate
)
{
    // Figures are rounded, and measured on different days.
    private const double Leeway = 1.1;

    /// <summary>How many 4 KiB sequential writes take as long as one random one.</summary>
    public double WriteSlowdown => WriteRate / (Size.Page * WriteIops);

    /// <summary>
    /// The given figures. Each missing one is the typical drive's, moved as far as it takes to agree with the rest.
    /// </summary>
    public static Datasheet Of(FlashSettings given)
    {
        Datasheet typical = given.Typical;
        double leastReadRate = (given.RandomReadIops ?? 0) * Size.Page;
        double readRate = given.SequentialRead ?? Math.Max(typical.ReadRate, leastReadRate);

        double leastWriteRate = (given.RandomWriteIops ?? 0) * Size.Page;
        double writeRate = given.SequentialWrite ?? Math.Max(Math.Min(typical.WriteRate, readRate), leastWriteRate);

        // The latency and the IOPS have to imply between one read and half a queue of them in flight.
        double halfQueue = given.QueueDepth / 2.0;
        double latency = given.ReadLatency?.Seconds ?? Math.Max(typical.ReadLatency.Seconds, 2 * Size.Page / readRate);
        double mostIops = Math.Min(readRate / Size.Page, halfQueue / latency);
        double readIops = given.RandomReadIops ?? Math.Max(1 / latency, Math.Min(typical.ReadIops, mostIops));
        Duration readLatency = given.ReadLatency
            ?? Duration.FromSeconds(Math.Clamp(latency, 1 / readIops, halfQueue / readIops));

        double iopsAtWriteRate = typical.WriteIops * writeRate / typical.WriteRate;
        double writeIops = given.RandomWriteIops ?? (iopsAtWriteRate * Size.Page / given.IndirectionUnit);
        Duration writeLatency = given.WriteLatency ?? typical.WriteLatency;
        return new Datasheet(readLatency, writeLatency, readIops, writeIops, readRate, writeRate);
    }

    public IEnumerable<SettingProblem> Contradictions(FlashSettings drive) =>
        RateContradictions(drive).Concat(LatencyContradictions(drive));

    public IEnumerable<string> Oddities(FlashSettings drive)
    {
        bool isNand = drive.Media == FlashMedia.Nand;
        if (isNand && ReadLatency < Duration.FromMicroseconds(35))
        {
            yield return "readLatency is less than NAND takes to sense a page. "
                + "Some datasheets give a sequential latency, and this has to be the random one.";
        }

        bool spareIsInferred = isNand && !drive.BurstWrites && drive.RawCapacity is null;
        if (spareIsInferred && FlashGeometry.ImpliedAmplification(drive) < 1.2)
        {
            yield return "randomWriteIops is so near sequentialWrite that it implies over half the flash is spare. "
                + "If it was measured on an empty drive, set burstWrites.";
        }

        if (WriteRate > Leeway * ReadRate)
        {
            yield return "sequentialWrite is above sequentialRead, which is unusual. Are they swapped?";
        }
    }

    private static string Megabytes(double rate) => $"{rate / Size.MB:N0} MB/s";

    private IEnumerable<SettingProblem> RateContradictions(FlashSettings drive)
    {
        (string Key, double Iops, string Other, double Rate)[] directions =
        [
            (nameof(drive.RandomReadIops), ReadIops, nameof(drive.SequentialRead), ReadRate),
            (nameof(drive.RandomWriteIops), WriteIops, nameof(drive.SequentialWrite), WriteRate),
        ];
        foreach ((string key, double iops, string other, double rate) in directions)
        {
            if (rate > drive.LinkLimit)
            {
                yield return new(
                    drive.Stated(other, key),
                    $"{Megabytes(rate)} is more than a SATA link carries ({Megabytes(drive.LinkLimit)}). "
                        + "Is this an nvme-ssd?"
                );
            }
            else if (iops * Size.Page > Leeway * rate)
            {
                yield return new(
                    key,
                    $"{iops:N0} requests of 4 KiB a second are {Megabytes(iops * Size.Page)}, "
                        + $"which is more than the {Names.Camel(other)} of {Megabytes(rate)}."
                );
            }
        }
    }

    private IEnumerable<SettingProblem> LatencyContradictions(FlashSettings drive)
    {
        double inFlight = ReadIops * ReadLatency.Seconds;
        if (inFlight * Leeway < 1)
        {
            yield return new(
                nameof(drive.RandomReadIops),
                $"One read at a time, at the readLatency, already makes {1 / ReadLatency.Seconds:N0} a second, "
                    + $"which is more than the {ReadIops:N0} with a deep queue."
            );
        }
        else if (inFlight > drive.DeepestQueue)
        {
            yield return new(
                nameof(drive.RandomReadIops),
                $"{ReadIops:N0} reads a second at this readLatency need {inFlight:N0} in flight, "
                    + $"and the link takes {drive.DeepestQueue:N0}. Check the latency's unit."
            );
        }

        if (ReadLatency.Seconds * Leeway < Size.Page / ReadRate)
        {
            yield return new(
                nameof(drive.ReadLatency),
                $"Moving 4 KiB at the sequentialRead of {Megabytes(ReadRate)} takes longer than this."
            );
        }
    }
}
