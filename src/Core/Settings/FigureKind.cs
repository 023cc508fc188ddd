namespace IndexSim.Core.Settings;

/// <summary>
/// What a setting's number measures, where its <see cref="Unit"/> does not say. It decides which words may be printed
/// beside the number, and which spellings are too doubtful to accept.
/// </summary>
public enum FigureKind
{
    None,

    /// <summary>Requests or operations a second, as in "971K IOPS" or "50k ops/s".</summary>
    Rate,

    /// <summary>Decimal terabytes, as in "7008 TBW" or "8PB".</summary>
    Terabytes,

    /// <summary>As in "1 DWPD".</summary>
    DriveWritesPerDay,

    /// <summary>As in "7200 RPM".</summary>
    Rotation,

    /// <summary>As in "$950" or "620 EUR".</summary>
    Money,

    /// <summary>A share a year, which may be given for another period, as in "5%/month".</summary>
    YearlyGrowth,

    /// <summary>A time so long that "m" is more likely to mean months than minutes.</summary>
    Lifetime,

    /// <summary>A size so large that a small bare number is unlikely to mean bytes.</summary>
    Cache,
}
