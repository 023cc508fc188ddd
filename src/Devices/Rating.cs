using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>One figure of a datasheet, and the test that it describes.</summary>
/// <param name="Kind">Reads or writes.</param>
/// <param name="Measure">What is measured, which also sets the size and order of requests.</param>
/// <param name="Depth">Requests in flight.</param>
/// <param name="Value">Seconds, requests a second or bytes a second; null if the device states none.</param>
/// <param name="IsBurst">Whether it is a short run on an empty drive, and not the steady state of a full one.</param>
public sealed record Rating(IoKind Kind, Measure Measure, int Depth, double? Value, bool IsBurst = false);

public enum Measure
{
    /// <summary>Of random 4 KiB requests.</summary>
    Latency,

    /// <summary>Of random 4 KiB requests.</summary>
    Iops,

    /// <summary>Of large sequential requests.</summary>
    Bandwidth,
}

/// <summary>Device settings that come with a datasheet.</summary>
public interface IRated
{
    IEnumerable<Rating> Ratings();
}
