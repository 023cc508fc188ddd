using IndexSim.Core;

namespace IndexSim.Models.Lsm.Files;

/// <summary>What codecs do to an LSM tree's blocks, beyond shrinking their values.</summary>
public sealed record BlockCodecSettings : ICheckedSettings
{
    [Setting(
        "Whether each codec leaves its own tokens and a part of each key, beside the values' share. "
            + "If not, whole blocks shrink to that share."
    )]
    public bool CodecOverhead { get; init; }

    [Setting(
        "A codec for each level in use, L0 first, as in none:lz4:zstd. Deeper levels have the last. "
            + "It takes the place of compression and uncompressedLevels."
    )]
    public string? LevelCodecs { get; init; }

    public IEnumerable<SettingProblem> Check()
    {
        if (Array.Find(Names(), name => Parse(name) is null) is { } unknown)
        {
            string known = string.Join(", ", Enum.GetValues<Codec>().Select(codec => Core.Names.Dashed(codec)));
            yield return new(nameof(LevelCodecs), $"There is no codec \"{unknown}\". Choose among {known}.");
        }
    }

    /// <summary>Empty if no list is given.</summary>
    public IReadOnlyList<Codec> ByLevel() => [.. Names().Select(Parse).OfType<Codec>()];

    private static Codec? Parse(string name) =>
        Enum.GetNames<Codec>().Contains(name, StringComparer.OrdinalIgnoreCase)
            ? Enum.Parse<Codec>(name, ignoreCase: true)
            : null;

    private string[] Names() => LevelCodecs?.Split(':', StringSplitOptions.TrimEntries) ?? [];
}
