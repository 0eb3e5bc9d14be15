({{ sum }})::BIGINT AS result,
