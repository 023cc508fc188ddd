using IndexSim.Core;

namespace IndexSim.Studies.Options;

/// <summary>RocksDB's options for Bloom and ribbon filters, of whole keys and of prefixes.</summary>
internal static class RocksDbFilters
{
    private const string Policy = "filter_policy";
    private const string Extractor = "prefix_extractor";
    private const string WholeKeys = "whole_key_filtering";

    // The preset takes a key to start with a big-endian id of this many bytes.
    private const int IdSize = 8;

    // A prefix of half the id is shared by more rows than the setting takes.
    private const double MostKeysPerPrefix = 1e9;

    public static void Translate(EngineOptions options)
    {
        options.Set("bloomBitsPerKey", options.Read(Policy, BitsPerKey), Policy);
        options.Set(
            "ribbonFromLevel",
            options.Read(Policy, FirstRibbonLevel) is < 1000 and var level ? level : null,
            Policy
        );
        options.Set("bloomOnLastLevel", !options.Flag("optimize_filters_for_hits"), "optimize_filters_for_hits");
        TranslatePrefixes(options);
        if (
            options[Policy]?.Text is { } policy
            && !policy.Contains(':', StringComparison.Ordinal)
            && policy is not ("" or "nullptr")
        )
        {
            options.Notes.Add("filter_policy does not say how many bits a key has, so 10 are assumed.");
        }
    }

    private static void TranslatePrefixes(EngineOptions options)
    {
        bool? hasPrefixes = options.Read(Extractor, name => name is not ("" or "nullptr"));
        bool? hasWholeKeys = options.Flag(WholeKeys);
        options.Set("prefixFilters", hasPrefixes, Extractor);
        if (hasPrefixes is not true)
        {
            // With neither whole keys nor prefixes, a filter holds nothing.
            options.Set("bloomBitsPerKey", hasWholeKeys is false ? 0 : null, WholeKeys);
            return;
        }

        // Such as "fixed:7" or "rocksdb.CappedPrefix.12".
        string length = options[Extractor]!.Text.Split(':', '.')[^1];
        int missing = int.TryParse(length, provider: null, out int bytes) ? Math.Max(0, IdSize - bytes) : 0;
        double rows = Math.Min(Math.Pow(256, missing), MostKeysPerPrefix);
        options.Set("wholeKeyFilters", hasWholeKeys, WholeKeys);
        options.Set("keysPerPrefix", missing > 0 ? rows : null, Extractor);
        if (hasWholeKeys is false)
        {
            string sharing = missing == 0 ? "each row has its own prefix" : $"{rows:N0} rows share a prefix";
            options.Notes.Add(
                $"The filters hold only prefixes. Keys are assumed to start with an id of {IdSize} B, so {sharing}. "
                    + "If yours differ, set keysPerPrefix beside the type."
            );
        }
    }

    // Such as "ribbonfilter:10:1", whose last number is bloom_before_level. Without it, that is 0.
    private static double FirstRibbonLevel(string policy)
    {
        if (!policy.Contains("ribbon", StringComparison.OrdinalIgnoreCase))
        {
            return double.PositiveInfinity;
        }

        return policy.Split(':') is [_, _, var level, ..] ? Math.Max(-1, Quantity.Read(level, Unit.Number)) : 0;
    }

    // Such as "bloomfilter:10:false". A ribbon filter's number is that of the Bloom filter with the same rate.
    private static double BitsPerKey(string policy)
    {
        if (policy is "" or "nullptr")
        {
            return 0;
        }

        bool isKnown =
            policy.Contains("bloom", StringComparison.OrdinalIgnoreCase)
            || policy.Contains("ribbon", StringComparison.OrdinalIgnoreCase);
        if (!isKnown)
        {
            throw new FormatException("Expected \"bloomfilter:10\" or \"nullptr\".");
        }

        return policy.Split(':') is [_, var bits, ..] ? Quantity.Read(bits, Unit.Number) : 10;
    }
}
