namespace IndexSim.Models.Postgres;

/// <summary>PostgreSQL's ways of shrinking a page image or a large value.</summary>
public enum PostgresCodec
{
    None,

    /// <summary>PostgreSQL's own method. It gives up unless it saves a quarter.</summary>
    Pglz,
    Lz4,
    Zstd,
}

internal static class PostgresCodecs
{
    /// <summary>The general codec that takes as much CPU time. That pglz is as slow as zlib is assumed.</summary>
    public static Codec Nearest(this PostgresCodec codec) =>
        codec switch
        {
            PostgresCodec.None => Codec.None,
            PostgresCodec.Lz4 => Codec.Lz4,
            PostgresCodec.Zstd => Codec.Zstd,
            _ => Codec.Zlib,
        };
}
